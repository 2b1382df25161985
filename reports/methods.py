"""The methods paragraph: what was compared and how, in a form that can be quoted."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from quasiphrase.data.document import Document
from quasiphrase.hybrid.core.findings import Findings
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.reports.citations import Names, heading, without_folders

LIMIT = "Similarity shows neither the direction of a borrowing nor its intent."
_MOST_FILES = 30


def methods_paragraph(findings: Findings, names: Names) -> str:
    """Describe a run, with the versions and checksums that let someone repeat it."""
    ranks = {verdict.document: rank for rank, verdict in enumerate(findings.sources)}
    sources = sorted(findings.source.documents, key=lambda each: ranks.get(each.name, 0))
    sentences = [
        f"We used quasiphrase to compare {len(findings.suspect.sentences):,} sentences of "
        f"{_inputs(findings.suspect.documents, names)}, the suspect text, "
        f"with {len(findings.source.sentences):,} of {_inputs(sources, names)}.",
        *_ranking(findings.matches),
        *_choices(findings.settings),
    ]
    if any(verdict.editions for verdict in findings.sources):
        sentences.append("Each edition of a work was searched and judged without the others.")
    if findings.control:
        sentences.append(f"Control texts: {_inputs(findings.control, names)}.")
    if findings.chance:
        sentences.append(without_folders(findings.chance.method))
    sentences.append(LIMIT)
    if versions := "; ".join(f"{part} {version}" for part, version in findings.versions.items()):
        sentences.append(f"Versions: {names.hide(versions)}.")
    return " ".join(sentences)


def _ranking(matches: Sequence[Pair]) -> Iterator[str]:
    if not matches:
        return
    names = matches[0].signals
    used = [n for n in names if any(m.signals.get(n) is not None for m in matches)]
    yield (
        "Likely counterparts of each suspect sentence were shortlisted, and scored by an additive "
        f"ranker over these signals: {', '.join(used)}."
    )
    top = max(match.rank for match in matches)
    yield f"The best {top} were kept." if top > 1 else "The best was kept."


def _choices(settings: Mapping[str, Any]) -> Iterator[str]:
    """State the options that change what could be found."""
    if (limit := settings.get("max_wording")) is not None:
        yield f"Pairs that share more than {limit:g} of their wording were left out."
    for side, reading in settings.get("reading", {}).items():
        ends = (("from", reading.get("start")), ("to", reading.get("end")))
        if part := " ".join(f"{word} “{words}”" for word, words in ends if words):
            yield f"The {side} was read {part}."


def _inputs(documents: Sequence[Document], names: Names) -> str:
    files: dict[str, list[Document]] = {}
    for document in documents:
        files.setdefault(document.path or document.name, []).append(document)
    listed = [_file(path, files[path], names) for path in list(files)[:_MOST_FILES]]
    if len(files) > _MOST_FILES:
        listed.append(f"and {len(files) - _MOST_FILES:,} more files, with checksums in run.json")
    return "; ".join(listed)


def _file(path: str, documents: Sequence[Document], names: Names) -> str:
    first = documents[0]
    name = names.of(path)
    label = heading(first, name) if len(documents) == 1 else f"{len(documents):,} records"
    facts = [name if name not in label else "", first.checksum and f"SHA-256 {first.checksum}"]
    return f"{label} [{', '.join(filter(None, facts))}]" if any(facts) else label
