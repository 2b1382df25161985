"""Retrieval sets in BEIR's layout: a corpus, queries and a folder of judgements."""

from collections.abc import Mapping
from pathlib import Path

from quasiphrase.data.datasets.folders import named_file, split_files
from quasiphrase.data.datasets.types import Dataset, RetrievalSet, Texts
from quasiphrase.data.tables import SCORE, Column, read_table
from quasiphrase.errors import InputError

_RECORD = (
    Column("id"),
    Column("text", allow_empty=True),
    Column("title", required=False),
)
_JUDGEMENT = (
    Column("query-id", ("qid", "query")),
    Column("corpus-id", ("doc-id", "document-id", "docno", "corpus")),
    SCORE,
)

_Answers = dict[str, dict[int, float]]


def is_beir(folder: Path) -> bool:
    """Whether *folder* is meant as a retrieval set, even if a part is missing."""
    return any(named_file(folder, part) for part in ("corpus", "queries", "qrels"))


def read_beir(folder: Path, encoding: str | None = None) -> Dataset:
    """Read every split. Queries that no split judges go with ``test``, as having no answer."""
    corpus = _read_records(_part(folder, "corpus"), encoding)
    queries = _read_records(_part(folder, "queries"), encoding)
    qrels = _part(folder, "qrels")
    files = split_files(qrels) if qrels.is_dir() else {"test": qrels}
    places = {name: place for place, name in enumerate(corpus)}
    judged = {
        split: _read_judgements(path, queries, places, encoding) for split, path in files.items()
    }
    if "test" in judged:
        named = set().union(*judged.values())
        judged["test"] |= {name: {} for name in queries if name not in named}
    sources = Texts(tuple(corpus), tuple(corpus.values()))
    retrieval = {split: _split(queries, sources, answers) for split, answers in judged.items()}
    return Dataset(str(folder), retrieval=retrieval, divided=qrels.is_dir())


def _part(folder: Path, name: str) -> Path:
    if path := named_file(folder, name):
        return path
    raise InputError(
        f"no {name}; a retrieval set needs corpus.jsonl, queries.jsonl and qrels/test.tsv", folder
    )


def _read_records(path: Path, encoding: str | None) -> dict[str, str]:
    texts: dict[str, str] = {}
    for row in read_table(path, _RECORD, encoding=encoding).rows:
        if row["id"] in texts:
            raise row.error(f"the id {row['id']!r} is used twice")
        texts[row["id"]] = f"{row['title']} {row['text']}".strip()
    return texts


def _read_judgements(
    path: Path, queries: Mapping[str, str], places: Mapping[str, int], encoding: str | None
) -> _Answers:
    table = read_table(path, _JUDGEMENT, encoding=encoding)
    answers: _Answers = {}
    for row in table.rows:
        query, source = row["query-id"], row["corpus-id"]
        if query not in queries:
            raise row.error(f"unknown id {query!r}: it is not among the queries")
        if source not in places:
            raise row.error(f"unknown id {source!r}: it is not in the corpus")
        grade = row.number("score") if "score" in table.found else 1.0
        found = answers.setdefault(query, {})
        if grade > 0:
            found[places[source]] = max(grade, found.get(places[source], 0))
    if not any(answers.values()):
        raise InputError("no query has an answer with a score above 0", path)
    return answers


def _split(queries: Mapping[str, str], corpus: Texts, answers: _Answers) -> RetrievalSet:
    ids = tuple(name for name in queries if name in answers)
    texts = Texts(ids, tuple(queries[name] for name in ids))
    return RetrievalSet(texts, corpus, tuple(answers[name] for name in ids))
