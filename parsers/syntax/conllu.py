"""Dependency trees in and out, as CoNLL-U."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from quasiphrase.data.analysis import Token, Utterance
from quasiphrase.data.readers.content import read_text
from quasiphrase.errors import InputError
from quasiphrase.parsers.syntax.filing import Filing, locate, loose_form

_COLUMNS = 10
_BLANK = "_"
_COMMENT = re.compile(r"#\s*(sent_id|text)\s*=(.*)", re.IGNORECASE)
_ID = re.compile(r"([0-9]{1,6})(?:([-.])([0-9]{1,6}))?")
_MIN_LOCATED = 0.5


@dataclass
class _Tree:
    line: int
    about: dict[str, str] = field(default_factory=dict)
    words: list[Token] = field(default_factory=list)
    """Their spans are not yet known."""
    written: list[str] = field(default_factory=list)
    """As on the page, where French "du" is one token of two words."""
    token_of_word: list[int] = field(default_factory=list)


class TreeBank:
    """A CoNLL-U file, whose trees are matched to sentences by id or by their text."""

    def __init__(self, path: Path) -> None:
        self._path = path
        trees = list(_read(path))
        if not trees:
            raise InputError("the file holds no tree", path)
        filed = [
            (tree.about.get("sent_id"), tree.about.get("text") or " ".join(tree.written), tree)
            for tree in trees
        ]
        self._trees = Filing(path, "tree", filed)

    def tokens(self, utterance: Utterance) -> tuple[Token, ...]:
        """Return a sentence's tokens, or raise `InputError` if the file lacks it."""
        tree, text = self._trees.find(utterance), utterance.text
        spans = locate(tree.written, text)
        agreeing = max(_agreeing(tree.written, one) for one in {text, utterance.printed or text})
        if agreeing < _MIN_LOCATED * len(spans):
            problem = f'the words of this tree are not those of its sentence, "{text}"'
            raise InputError(problem, self._path, tree.line)
        tokens, end = [], 0
        for word, place in zip(tree.words, tree.token_of_word, strict=True):
            start, end = spans[place] or (end, end)
            tokens.append(word._replace(start=start, end=end))
        return tuple(tokens)


def _agreeing(words: Sequence[str], text: str) -> int:
    return sum(
        span is not None and loose_form(text[span[0] : span[1]]) == loose_form(word)
        for word, span in zip(words, locate(words, text), strict=True)
    )


def _read(path: Path) -> Iterator[_Tree]:
    lines = enumerate(read_text(path).split("\n"), 1)
    for filled, group in groupby(lines, key=lambda numbered: bool(numbered[1].strip())):
        if filled:
            block = list(group)
            tree = _Tree(block[0][0])
            for number, line in block:
                if problem := _take(tree, line.strip()):
                    raise InputError(problem, path, number)
            if problem := _tree_problem(tree):
                raise InputError(problem, path, tree.line)
            if tree.words:
                _chain_roots(tree.words)
                yield tree


def _take(tree: _Tree, line: str) -> str | None:
    """Add a line to *tree*. Return what is wrong with it, if anything."""
    if line.startswith("#"):
        if comment := _COMMENT.match(line):
            tree.about[comment[1].lower()] = comment[2].strip()
        return None
    cells = [
        cell.strip() or _BLANK for cell in (line.split("\t") if "\t" in line else line.split())
    ]
    number = _ID.fullmatch(cells[0])
    if len(cells) != _COLUMNS or not number:
        return f"expected CoNLL-U's {_COLUMNS} tab-separated columns, the first a word's number"
    if number[2] == ".":
        return None
    if int(number[1]) != len(tree.words) + 1:
        return f"expected word {len(tree.words) + 1}; a blank line must end each sentence"
    if number[2] and int(number[3]) <= int(number[1]):
        return "a range of words must end after it begins"
    if len(tree.token_of_word) == len(tree.words):
        tree.token_of_word += [len(tree.written)] * (int(number[3] or number[1]) - len(tree.words))
        tree.written.append(cells[1])
    if number[2]:
        return None
    form, lemma, tag, _, features, head, relation = ("" if c == _BLANK else c for c in cells[1:8])
    if head and not head.isdecimal():
        return f"the head {head!r} is not a word's number"
    form = form or _BLANK
    relation = (relation or "dep") if head else ""
    lemma, tag = (lemma or form).lower(), tag.upper() or "X"
    tree.words.append(Token(form, 0, 0, lemma, tag, features, relation, int(head or 0) - 1))
    return None


def _tree_problem(tree: _Tree) -> str | None:
    words = tree.words
    if not words:
        return "this sentence has no words" if "text" in tree.about else None
    if len(tree.token_of_word) != len(words):
        return "a range of words runs past the end of this sentence"
    if any(word.head >= len(words) for word in words):
        return "a word of this sentence has a head that is not in it"
    rooted = {-1}
    for place in range(len(words)):
        climbed = set()
        while place not in rooted:
            if place in climbed:
                return "the heads of this sentence form a cycle"
            climbed.add(place)
            place = words[place].head
        rooted |= climbed
    return None


def _chain_roots(words: list[Token]) -> None:
    """Leave one root, as our own tagger does."""
    last = -1
    for place, word in enumerate(words):
        if word.head < 0 and word.dep:
            words[place] = word._replace(head=last, dep="ROOT" if last < 0 else "parataxis")
            last = place


def write_tree(name: str, text: str, tokens: Sequence[Token]) -> str:
    """Return one sentence as CoNLL-U, without the blank line that must follow it."""
    lines = [f"# sent_id = {' '.join(name.split())}", f"# text = {' '.join(text.split())}"]
    numbered = enumerate(tokens, 1)
    for (start, end), group in groupby(numbered, key=lambda each: (each[1].start, each[1].end)):
        words = list(group)
        spacing = "SpaceAfter=No" if text[end : end + 1].strip() else ""
        if len(words) > 1 and end > start:
            lines.append(_row(f"{words[0][0]}-{words[-1][0]}", text[start:end], *[""] * 7, spacing))
            spacing = ""
        for number, token in words:
            head = str(token.head + 1) if token.dep else ""
            relation = "root" if head == "0" else token.dep
            about = (token.text, token.lemma, token.pos, "", token.morph, head, relation, "")
            lines.append(_row(str(number), *about, spacing))
    return "\n".join(lines)


def _row(*cells: str) -> str:
    return "\t".join(" ".join(cell.split()) or _BLANK for cell in cells)
