"""The numbers that are printed on pages, where a file only counts its sheets."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from quasiphrase.data.document import Region

_NEIGHBOURS = 4
_WITNESSES = 3


def renumbered(pages: Sequence[Region], read: Sequence[tuple[int, int]]) -> tuple[Region, ...]:
    """Give *pages* their printed numbers, from the pairs of sheet and number that were *read*.

    A number is believed if those near it keep step with it. The step changes at each plate or
    missing leaf, and a page whose number is then in doubt keeps its sheet's, in brackets.
    """
    votes = sorted({(sheet, number - sheet) for sheet, number in read})
    leads = [lead for _, lead in votes]
    needed = min(_WITNESSES, max(2, len(votes) - 1))
    believed = [
        (sheet, lead)
        for place, (sheet, lead) in enumerate(votes)
        if leads[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS + 1].count(lead) >= needed
    ]
    if len(believed) < max(2, len(votes) / 3):
        return tuple(pages)
    # A head may number its section too, and that keeps step for only a few pages.
    support = Counter(lead for _, lead in believed)
    lead_at = dict(sorted(believed, key=lambda vote: support[vote[1]]))
    sheets = sorted(lead_at)

    def printed(label: str) -> str:
        if not label.isdecimal():
            return label
        sheet = int(label)
        place = bisect_left(sheets, sheet)
        near = [sheet] if sheet in lead_at else sheets[max(place - 1, 0) : place + 1]
        number, *others = {sheet + lead_at[other] for other in near}
        return str(number) if number > 0 and not others else f"[{label}]"

    return tuple(Region(page.start, page.end, printed(page.label)) for page in pages)
