"""The methods paragraph: what was compared and how, in a form that can be quoted."""

from collections.abc import Sequence

from quasiphrase.data.document import Corpus, Document
from quasiphrase.hybrid.findings import Findings, Match
from quasiphrase.reports.citations import Names, heading, without_folders

LIMIT = "Similarity shows neither the direction of a borrowing nor its intent."


def methods_paragraph(findings: Findings, names: Names) -> str:
    """Describe a run, with the versions and checksums that let someone repeat it."""
    versions = "; ".join(f"{part} {version}" for part, version in findings.versions.items())
    signals = ", ".join(_signals_used(findings.matches))
    top = max((match.rank for match in findings.matches), default=0)
    sentences = [
        f"We used quasiphrase to compare {_inputs(findings.suspect, names)} "
        f"with {_inputs(findings.source, names)}.",
        signals
        and "For each sentence of the first, likely counterparts were shortlisted and scored by "
        f"an additive ranker over these signals: {signals}. "
        f"The best {top if top > 1 else 'one'} of each {'were' if top > 1 else 'was'} kept.",
        findings.chance and without_folders(findings.chance.method),
        LIMIT,
        versions and f"Versions: {without_folders(versions)}.",
    ]
    return " ".join(sentence for sentence in sentences if sentence)


def _signals_used(matches: Sequence[Match]) -> list[str]:
    names = matches[0].comparison.signals if matches else ()
    return [n for n in names if any(m.comparison.signals.get(n) is not None for m in matches)]


def _inputs(corpus: Corpus, names: Names) -> str:
    files: dict[str, list[Document]] = {}
    for document in corpus.documents:
        files.setdefault(document.path or document.name, []).append(document)
    listed = "; ".join(_file(path, documents, names) for path, documents in files.items())
    return f"{len(corpus.sentences):,} sentences of {listed}"


def _file(path: str, documents: Sequence[Document], names: Names) -> str:
    first = documents[0]
    name = names.of(path)
    label = heading(first, name) if len(documents) == 1 else f"{len(documents):,} records"
    facts = [name if name not in label else "", first.checksum and f"SHA-256 {first.checksum}"]
    return f"{label} [{', '.join(filter(None, facts))}]" if any(facts) else label
