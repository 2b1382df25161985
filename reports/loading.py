"""Reads a folder of results back into `Findings`: the reverse of `records` and `output`."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import TypeAdapter

from quasiphrase.data.analysis import Analysis, Parse, Token
from quasiphrase.data.document import Corpus, Document, Location, Sentence
from quasiphrase.data.storage.codec import collector_paused
from quasiphrase.errors import InputError
from quasiphrase.hybrid.core.change import Change
from quasiphrase.hybrid.core.findings import Chance, Findings, Passage, Verdict
from quasiphrase.hybrid.core.pair import Pair, WordLink
from quasiphrase.hybrid.core.signal import Signal
from quasiphrase.reports.output import FILES, MATCHES, PASSAGES, RUN, SAVED_TEXT, SENTENCES, TEXTS
from quasiphrase.reports.records import FORMAT_VERSION, RUN_FORMAT, Record, word_span

NOT_STORED = Parse(None, "failed", "these results do not hold it")
SIDES = ("suspect", "source")

Item = TypeVar("Item")
_Place = tuple[str, int, int]


def read_findings(folder: Path, known: Callable[[], Sequence[Signal]]) -> Findings:
    """Read the results in *folder*. The first release's name signals that *known* describes."""
    folder = folder.parent if folder.name in FILES and folder.is_file() else folder
    with collector_paused():
        return _Reader(folder, known).findings()


class _Reader:
    """Joins the files of one folder by the places of their sentences."""

    def __init__(self, folder: Path, known: Callable[[], Sequence[Signal]]) -> None:
        self._folder, self._run = folder, _read_run(folder)
        self._sentences: dict[str, dict[_Place, Sentence]] = {side: {} for side in SIDES}
        self._analyses: dict[str, dict[_Place, Analysis]] = {side: {} for side in SIDES}
        self._quoted: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
        with _reading(folder / RUN):
            stated = [Signal(**facts) for facts in self._run.get("signals", ())]
        self._signals = {signal.name: replace(signal, measure=None) for signal in stated or known()}
        self._labels = cache(lambda names: tuple(map(self._signal, names)))

    def findings(self) -> Findings:
        run = self._run
        if (self._folder / SENTENCES).exists():
            self._each(SENTENCES, self._keep_analysed)
        else:
            self._each(MATCHES, self._keep_bare)
        self._put_in_order()
        scored = self._each(MATCHES, lambda record: (self._pair(record), record["score"]))
        matches = {(_at(pair.suspect), _at(pair.source)): pair for pair, _ in scored}
        passages = self._each(PASSAGES, lambda record: self._passage(record, matches))
        with _reading(self._folder / RUN):
            return Findings(
                self._corpus("suspect"),
                self._corpus("source"),
                tuple(pair for pair, _ in scored),
                tuple(passages),
                _typed(tuple[Verdict, ...], run["sources"]),
                _chance(run["chance"], scored),
                run["settings"],
                run["versions"],
                run["counts"],
                run["seconds"],
                tuple(run["warnings"]),
                self._labels(tuple(run["settings"].get("signals") or self._stated())),
                self._documents("control"),
                self._repeats(matches.values()),
            )

    def _each(self, name: str, read: Callable[[Record], Item]) -> list[Item]:
        path, items = self._folder / name, []
        with _reading(path), path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    with _reading(path, number):
                        items.append(read(json.loads(line)))
        return items

    def _stated(self) -> Iterator[str]:
        return (facts["name"] for facts in self._run.get("signals", ()))

    def _signal(self, name: str) -> Signal:
        return self._signals.get(name) or Signal(name, "mixed", "Other", name, "")

    def _keep_analysed(self, record: Record) -> None:
        side, sentence = record["side"], _typed(Sentence, record["sentence"])
        self._sentences[side][_at(sentence)] = sentence
        if record["parse"]:
            tokens = tuple(Token(*map(_shared, row)) for row in record["tokens"])
            parse = _typed(Parse, record["parse"])
            self._analyses[side][_at(sentence)] = _analysis(sentence, tokens, parse)

    def _keep_bare(self, record: Record) -> None:
        """The first release kept no analyses: a sentence has only the words that links name."""
        for side in SIDES:
            self._sentences[side][_place(record[side])] = _sentence(record[side])
        for other in record["also_at"]:
            twin = {name: record["source"][name] for name in ("text", "language")}
            self._sentences["source"].setdefault(_place(other), _sentence(twin | other))

    def _put_in_order(self) -> None:
        """Put sentences in reading order, and guess the positions that were not stored."""
        for own in self._sentences.values():
            before = None
            for place in sorted(own):
                if (sentence := own.pop(place)).position < 0:
                    position = 0
                    if before and before.document == sentence.document:
                        position = before.position + (1 if sentence.start - before.end < 5 else 2)
                    sentence = replace(sentence, position=position)
                before = own[place] = sentence

    def _pair(self, record: Record) -> Pair:
        suspect, source = (self._sentences[side][_place(record[side])] for side in SIDES)
        one, other = (
            self._analyses[side].get(_at(sentence))
            or _of_linked_words(sentence, (link[side] for link in record["links"]))
            for side, sentence in zip(SIDES, (suspect, source), strict=True)
        )
        ours, theirs = _token_numbers(suspect, one), _token_numbers(source, other)
        links = tuple(
            WordLink(
                ours[tuple(link["suspect"])],
                theirs[tuple(link["source"])],
                link["kind"],
                link.get("strength", 1.0),
                link.get("path", ""),
            )
            for link in record["links"]
        )
        return Pair(
            suspect,
            source,
            one,
            other,
            signals=_typed(dict[str, float | None], record["signals"]),
            contributions=_typed(dict[str, float], record["contributions"]),
            wording=record["wording"],
            links=links,
            node_pairs=_node_pairs(record, one, other),
            labels=self._labels(tuple(record["signals"])),
            rank=record["rank"],
            also_at=tuple(self._sentences["source"][_place(each)] for each in record["also_at"]),
            fdr=record["fdr"],
            quotation=record.get("quotation"),
            repeat=record.get("repeat"),
            changes=_typed(tuple[Change, ...], record.get("changes", ())),
            screened_out=record.get("screened_out") is True,
        )

    def _passage(self, record: Record, matches: dict[tuple[_Place, _Place], Pair]) -> Passage:
        for side in SIDES:
            name, start, _ = _place(record[side])
            self._quoted[side, name].append((start, record[side]["text"]))
        one, other = _place(record["suspect"]), _place(record["source"])
        ends = [((one[0], *m["suspect"]), (other[0], *m["source"])) for m in record["matches"]]
        members = tuple(matches[each] for each in ends if each in matches)
        return Passage(one[0], one[1:], other[0], other[1:], record["score"], members)

    def _repeats(self, matches: Iterable[Pair]) -> tuple[tuple[Sentence, ...], ...]:
        said = {match.repeat: match.source for match in matches}
        return tuple(
            tuple(
                _sentence({"text": twin.text, "language": twin.language} | place)
                for place in places
            )
            if (twin := said.get(number))
            else ()
            for number, places in enumerate(self._run.get("repeats", ()))
        )

    def _corpus(self, side: str) -> Corpus:
        sentences = self._sentences[side].values()
        for sentence in sentences:
            if len(sentence.text) == sentence.end - sentence.start:
                self._quoted[side, sentence.document].append((sentence.start, sentence.text))
        documents = self._documents(side)
        order = {document.name: number for number, document in enumerate(documents)}
        return Corpus(documents, tuple(sorted(sentences, key=lambda s: order.get(s.document, -1))))

    def _documents(self, side: str) -> tuple[Document, ...]:
        documents = []
        for facts in self._run["documents"]:
            if facts["side"] == side:
                name, saved = facts["document"], facts["text"]
                text = self._saved_text(saved) or _patched(self._quoted.get((side, name), []))
                own = {"name": name, "text": "", "extracted": bool(saved)}
                documents.append(replace(_typed(Document, facts | own), text=text))
        return tuple(documents)

    def _saved_text(self, saved: str | None) -> str:
        name = (saved or "").removeprefix(f"{TEXTS}/")
        path = self._folder / TEXTS / name
        return path.read_bytes().decode() if SAVED_TEXT.fullmatch(name) and path.is_file() else ""


def _read_run(folder: Path) -> Record:
    path = folder / RUN
    if not path.is_file():
        problem = f"holds no results (there is no {RUN})" if folder.exists() else "no such folder"
        raise InputError(f"{problem}. Name the folder that `find -o` wrote.", folder)
    with _reading(path):
        run: Record = json.loads(path.read_text(encoding="utf-8-sig"))
        if run.get("format") != RUN_FORMAT:
            raise InputError("was not written by `quasiphrase find`.", path)
        if run["version"] > FORMAT_VERSION:
            raise InputError("holds results of a newer quasiphrase. Upgrade to open them.", folder)
    return run


@contextmanager
def _reading(path: Path, line: int | None = None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}).", path) from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        problem = "is damaged, or is from another run than the files beside it. Run `find` again."
        raise InputError(problem, path, line) from error


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def _typed(kind: type[Item], value: Any) -> Item:
    return _adapter(kind).validate_python(value)


def _shared(value: Any) -> Any:
    return sys.intern(value) if isinstance(value, str) else value


def _at(sentence: Sentence) -> _Place:
    return sentence.document, sentence.start, sentence.end


def _place(record: Record) -> _Place:
    return record["document"], record["start"], record["end"]


def _sentence(record: Record) -> Sentence:
    """Return a sentence of which only a match's record tells, and so has no position yet."""
    location = _typed(Location, record | {"edition_line": record.get("line_of") == "edition"})
    unknown = {"clean": record["text"], "position": -1, "location": location}
    return _typed(Sentence, record | unknown)


def _analysis(sentence: Sentence, tokens: tuple[Token, ...], parse: Parse) -> Analysis:
    """Results keep no vectors."""
    vector, words = np.zeros(0, np.float16), np.zeros((len(tokens), 0), np.int8)
    return Analysis(sentence.clean, sentence.language, tokens, vector, words, parse)


def _of_linked_words(sentence: Sentence, spans: Iterable[list[int]]) -> Analysis:
    words = (
        (sentence.text[start:end], start, end) for start, end in sorted(set(map(tuple, spans)))
    )
    tokens = tuple(Token(*word, word[0].lower(), "X") for word in words)
    return _analysis(replace(sentence, clean=sentence.text), tokens, NOT_STORED)


def _token_numbers(sentence: Sentence, analysis: Analysis) -> dict[tuple[int, ...], int]:
    if analysis.parse is NOT_STORED:
        return {token[1:3]: number for number, token in enumerate(analysis.tokens)}
    return {tuple(word_span(sentence, analysis, n)): n for n in range(len(analysis.tokens))}


def _node_pairs(record: Record, one: Analysis, other: Analysis) -> tuple[tuple[int, int], ...]:
    ours, theirs = one.parse.graph, other.parse.graph
    if not (ours and theirs):
        return ()
    aligned = record["graphs"]["aligned"]
    return tuple((ours.variables.index(a), theirs.variables.index(b)) for a, b in aligned)


def _chance(record: Record | None, scored: Sequence[tuple[Pair, float]]) -> Chance | None:
    """Terms that were rounded give a score a hair off, which must not fall under the threshold."""
    chance = _typed(Chance, record) if record else None
    if chance is None or chance.threshold is None:
        return chance
    shown = [pair.score for pair, stored in scored if stored >= chance.threshold]
    return replace(chance, threshold=min([chance.threshold, *shown]))


def _patched(quoted: Iterable[tuple[int, str]]) -> str:
    """Return a text that has each quotation at its offset, and spaces between."""
    parts, length = [], 0
    for start, text in sorted(quoted):
        parts.append(" " * (start - length) + text[max(0, length - start) :])
        length += len(parts[-1])
    return "".join(parts)
