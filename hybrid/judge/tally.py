"""The counts and cautions that account for a run."""

from collections import Counter
from typing import Any

from quasiphrase.hybrid.core.comparison import Comparison
from quasiphrase.hybrid.core.sides import Side
from quasiphrase.parsers.models.store import TAGGERS


def count_side(side: Side) -> dict[str, Any]:
    """Count what was read on one side, what was left out, and how it parsed."""
    left_out: Counter[str] = Counter()
    for document in side.corpus.documents:
        left_out.update(document.omitted_words())
    statuses = Counter(analysis.parse.status for analysis in side.analyses)
    return {
        "documents": len(side.corpus.documents),
        "sentences": len(side.sentences),
        "languages": dict(Counter(s.language for s in side.sentences).most_common()),
        "foreign_sentences": sum(bool(sentence.foreign) for sentence in side.sentences),
        "words_left_out": dict(left_out.most_common()),
        "parses": {status: statuses[status] for status in ("ok", "repaired", "failed")},
    }


class MissingSignals:
    """Notes which signals a language without a tagger goes without."""

    def __init__(self) -> None:
        self._missing: dict[str, dict[str, None]] = {}

    def note(self, comparison: Comparison) -> None:
        """Take account of one pair."""
        for analysis in (comparison.suspect, comparison.source):
            if analysis.language not in TAGGERS:
                absent = [name for name, value in comparison.signals.items() if value is None]
                so_far = self._missing.get(analysis.language, absent)
                self._missing[analysis.language] = {n: None for n in so_far if n in absent}

    def warnings(self) -> list[str]:
        """Return one line for each such language."""
        return [
            f"Text in language {language!r} is ranked on the language-neutral signals"
            + (f", without: {', '.join(names)}." if names else ".")
            for language, names in self._missing.items()
        ]
