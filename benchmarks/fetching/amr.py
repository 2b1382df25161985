"""Turn published AMR sets into the entries of our files."""

import json
import re
from collections.abc import Iterable, Iterator

WHOLE = slice(None)


def _entries(text: str) -> list[tuple[dict[str, str], str]]:
    """Return each graph as it is written, after the first field of each of its comments."""
    entries = []
    for block in re.split(r"\n\s*\n", text):
        lines = [line.rstrip() for line in block.strip().split("\n")]
        if graph := "\n".join(line for line in lines if not line.startswith("#")):
            entries.append((dict(re.findall(r"^# ::(\S+) (.*?)(?: ::\w.*)?$", block, re.M)), graph))
    return entries


def _entry(name: str, language: str, sentence: str, graph: str, **more: str) -> str:
    fields = {"id": name, "lang": language, "snt": sentence, **more}
    lines = [f"# ::{key} {' '.join(value.split())}" for key, value in fields.items()]
    return "\n".join([*lines, graph, ""])


def _letters(sentence: str) -> str:
    return re.sub(r"\W", "", sentence.lower())


def gold(text: str, part: slice = WHOLE, prefix: str = "") -> Iterator[str]:
    """A graph without an id is numbered from 1."""
    for number, (fields, graph) in enumerate(_entries(text)[part], 1):
        yield _entry(f"{prefix}{fields.get('id', number)}", "en", fields["snt"], graph)


def aligned(plain: str, marked: str) -> Iterator[str]:
    """Give the graphs that are *marked* with tokens the sentences of the *plain* release."""
    sentences = {fields["id"]: fields["snt"] for fields, _ in _entries(plain)}
    for fields, graph in _entries(marked):
        name = fields["id"]
        yield _entry(name, "en", sentences[name], graph, tok=fields["tok"])


def translated(text: str, questions: str, prefix: str, language: str) -> Iterator[str]:
    """Give each graph the translation of its question, where QALD has one."""
    translations = {}
    for question in json.loads(questions)["questions"]:
        versions = {one["language"]: one.get("string", "") for one in question["question"]}
        translations[_letters(versions["en"])] = versions.get(language, "").strip()
    for number, (fields, graph) in enumerate(_entries(text), 1):
        if sentence := translations.get(_letters(fields["snt"])):
            yield _entry(
                f"{prefix}{number}", language, sentence, graph, **{"snt-en": fields["snt"]}
            )


def lines(text: str) -> list[str]:
    return text.strip().split("\n")


def bamboo_graphs(text: str, part: slice) -> list[str]:
    return [f"{block}\n" for block in re.split(r"\n\s*\n", text.strip())[part]]


def bamboo_scores(text: str, part: slice) -> list[str]:
    return _numbered(map(float, text.split()[part]))


def bamboo_sts_scores(text: str) -> list[str]:
    """Read the STS Benchmark's own file, as BAMBOO's evaluation does."""
    return _numbered(float(line.split("\t")[4]) / 5 for line in lines(text))


def bamboo_foil_scores(text: str) -> list[str]:
    """Foils and their originals take turns."""
    return _numbered(number % 2 for number in range(len(_entries(text))))


def _numbered(scores: Iterable[float]) -> list[str]:
    return [f"{number}\t{score:.10g}" for number, score in enumerate(scores)]
