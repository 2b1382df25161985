"""The author, title and date in a TEI header."""

from collections.abc import Iterable
from dataclasses import replace

from quasiphrase.data.document import Document
from quasiphrase.data.readers.markup.xml import Element, find_all, local_name, text_of


def described(document: Document, root: Element) -> Document:
    """Return *document* with what the header of its own text says."""
    header = root.find("{*}teiHeader")
    if header is None:
        return document

    def stated(name: str) -> list[Element]:
        own = header.findall(f".//{{*}}titleStmt/{{*}}{name}")
        return own or list(find_all(header, "sourceDesc", name))[:1]

    titles = sorted(stated("title"), key=lambda title: title.get("type") not in (None, "main"))
    translators = (
        e for e in stated("editor") if e.get("role", "").lower() in ("translator", "trl")
    )
    return replace(
        document,
        author=_names(stated("author")),
        translator=_names(translators),
        title=next(filter(None, map(text_of, titles)), None),
        date=_date(header, "creation") or _date(header, "sourceDesc"),
        released=_date(header, "publicationStmt"),
    )


def _names(people: Iterable[Element]) -> str | None:
    return "; ".join(filter(None, map(_name, people))) or None


def _name(person: Element) -> str | None:
    """Return a name, without the dates and identifiers that may stand beside it."""
    named = next(person.iter("{*}persName", "{*}name"), person)
    parts = [
        e for kind in ("forename", "nameLink", "surname") for e in named if local_name(e) == kind
    ]
    return " ".join(filter(None, map(text_of, parts))) or text_of(named)


def _date(header: Element, holder: str) -> str | None:
    dates = list(find_all(header, holder, "date"))
    dates = [date for date in dates if local_name(date.getparent()) not in ("author", "persName")]
    dates.sort(key=lambda date: date.getparent().get("type") != "firstEdition")
    return next(filter(None, (text_of(date) or date.get("when") for date in dates)), None)
