"""The counts and cautions that account for a run."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.hybrid.core.text import Text
from quasiphrase.parsers.models.store import TAGGERS


def count_side(side: Text) -> dict[str, Any]:
    """Count what was read on one side, what was left out, and how it parsed."""
    left_out: Counter[str] = Counter()
    for document in side.corpus.documents:
        left_out.update(document.omitted_words())
    statuses = Counter({"ok": 0, "repaired": 0, "failed": 0})
    statuses.update(analysis.parse.status for analysis in side.analyses)
    return {
        "documents": len(side.corpus.documents),
        "sentences": len(side.sentences),
        "languages": dict(Counter(s.language for s in side.sentences).most_common()),
        "foreign_sentences": sum(bool(sentence.foreign) for sentence in side.sentences),
        "words_left_out": dict(left_out.most_common()),
        "parses": dict(statuses),
    }


def missing_signals(pairs: Iterable[Pair]) -> list[str]:
    """Return a line for each language without a tagger, naming the signals that it lacks."""
    missing: dict[str, list[str]] = {}
    for pair in pairs:
        for language in (pair.suspect.language, pair.source.language):
            if language not in TAGGERS:
                absent = [name for name, value in pair.signals.items() if value is None]
                missing[language] = [n for n in missing.get(language, absent) if n in absent]
    return [
        f"Text in language {language!r} is ranked on the language-neutral signals"
        + (f", without: {', '.join(names)}." if names else ".")
        for language, names in missing.items()
    ]
