"""A strict PENMAN parser.

The `penman` package stops silently at a stray bracket and accepts ``()``, and reading with it
takes longer than scoring does, so the notation is parsed here.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from os import PathLike

from quasiphrase.errors import InputError, LimitError
from quasiphrase.graphs.graph import Attribute, Edge, Graph
from quasiphrase.graphs.limits import size_problem

Marks = tuple[int, ...]
Source = str | PathLike[str] | None

STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
SYMBOL = r'[^\s"()/:~#][^\s"()/:~]*'
_TOKEN = re.compile(rf'[()/]|:[^\s"()/:~]*|{SYMBOL}|{STRING}|~[^\s"()/:]*|#.*|"')
_MARK = re.compile(r"~(?:[a-z]\.?)?([0-9]{1,9}(?:,[0-9]{1,9})*)")
_KEY = re.compile(r"(?:^#+|\s)\s*::(\S+)")
_LINE_END = re.compile(r"\r\n|\r|\n")
_FREE_TEXT_KEYS = frozenset({"snt", "tok"})
_FORWARD_ROLES = frozenset({"consist-of", "prep-on-behalf-of", "prep-out-of"})

# What the parser expects next; the strings go into its messages.
_GRAPH = "'(' to begin a graph"
_VARIABLE = "a variable"
_SLASH = "'/' and a concept"
_CONCEPT = "a concept"
_ROLE = "a role or ')'"
_VALUE = "a value for the role"


class GraphSyntaxError(InputError):
    """Text is not well-formed PENMAN."""


@dataclass(frozen=True)
class Entry:
    """A graph of a file, with its ``# ::key value`` comments and the line where it begins."""

    graph: Graph
    metadata: Mapping[str, str] = field(default_factory=dict)
    line: int = 1
    node_tokens: tuple[Marks, ...] = ()
    """For each node, the token numbers in its ``~e.N`` mark."""
    attribute_tokens: tuple[Marks, ...] = ()
    """The same for each attribute's constant."""


def forward_role(role: str) -> tuple[str, bool]:
    """Return *role* without its inversions, and whether its edge must be turned round.

    >>> forward_role("ARG0-of"), forward_role("consist-of")
    (('ARG0', True), ('consist-of', False))
    """
    inverted = False
    while role[-3:].lower() == "-of" and role.lower() not in _FORWARD_ROLES:
        role, inverted = role[:-3], not inverted
    return role, inverted


def graph_texts(text: str) -> Iterator[str]:
    """Cut well-formed *text* into its graphs, without comments and with plain spacing."""
    parts: list[str] = []
    depth = 0
    for line in _LINE_END.split(text):
        for token in _TOKEN.findall(line):
            if token[0] == "#":
                continue
            attached = token[0] in ")~" or not parts or parts[-1].strip() == "("
            parts.append(token if attached else f" {token}")
            depth += (token == "(") - (token == ")")
            if depth == 0:
                yield "".join(parts)
                parts = []


@dataclass
class _Draft:
    """A graph being read. Values wait for its end, since a variable may be defined after use."""

    line: int
    nodes: dict[str, int] = field(default_factory=dict)
    concepts: list[str] = field(default_factory=list)
    branches: list[tuple[int, str, str]] = field(default_factory=list)
    node_marks: dict[int, Marks] = field(default_factory=dict)
    branch_marks: dict[int, Marks] = field(default_factory=dict)

    def finish(self, metadata: Mapping[str, str]) -> Entry:
        edges: list[Edge] = []
        attributes: list[Attribute] = []
        attribute_tokens = []
        for index, (node, role, value) in enumerate(self.branches):
            target = self.nodes.get(value)
            if target is None:
                attributes.append((node, role, value))
                attribute_tokens.append(self.branch_marks.get(index, ()))
            else:
                role, inverted = forward_role(role)
                edges.append((target, role, node) if inverted else (node, role, target))
        graph = Graph(
            tuple(self.concepts), tuple(edges), tuple(attributes), variables=tuple(self.nodes)
        )
        node_tokens = tuple(self.node_marks.get(node, ()) for node in range(len(self.concepts)))
        return Entry(graph, metadata, self.line, node_tokens, tuple(attribute_tokens))


class Parser:
    """Reads every graph of a text, and refuses anything else in it but comments."""

    def __init__(self, source: Source = None) -> None:
        self._source = source
        self._expected = _GRAPH
        self._draft = _Draft(0)
        self._open: list[int] = []
        self._role = ""
        self._metadata: dict[str, str] = {}
        self._sentence_line = 0
        self._line = 0

    def entries(self, text: str) -> Iterator[Entry]:
        """Yield the graphs of *text* in order."""
        for self._line, line in enumerate(_LINE_END.split(text), 1):
            for index, token in enumerate(_TOKEN.findall(line)):
                if problem := self._take(token):
                    column = list(_TOKEN.finditer(line))[index].start() + 1
                    raise GraphSyntaxError(f"column {column}: {problem}", self._source, self._line)
                if token == ")" and not self._open:
                    yield self._draft.finish(self._metadata)
                    self._metadata = {}
        if self._expected is not _GRAPH:
            problem = "the graph that begins here is never closed; a ')' is missing"
            raise GraphSyntaxError(problem, self._source, self._draft.line)
        self._refuse_lone_sentence()

    def _take(self, token: str) -> str | None:
        """Consume one token. Return what is wrong with it, if anything."""
        first, expected = token[0], self._expected
        if first == ":" and expected is _ROLE and len(token) > 1:
            self._role, self._expected = token[1:], _VALUE
        elif first == ")" and expected is _ROLE:
            self._open.pop()
            self._expected = _ROLE if self._open else _GRAPH
        elif first == "(" and (expected is _VALUE or expected is _GRAPH):
            if expected is _GRAPH:
                self._draft = _Draft(self._line)
            self._expected = _VARIABLE
        elif first == "/" and expected is _SLASH:
            self._expected = _CONCEPT
        elif first not in "():/~#" and token != '"':
            return self._take_word(token)
        elif first == "~" and (expected is _ROLE or expected is _VALUE):
            return self._take_mark(token)
        elif first == "#":
            self._take_comment(token)
        else:
            return self._unexpected(token)
        return None

    def _take_word(self, word: str) -> str | None:
        draft, expected = self._draft, self._expected
        if expected is _CONCEPT:
            draft.concepts.append(re.sub(r"\\(.)", r"\1", word[1:-1]) if word[0] == '"' else word)
            self._role, self._expected = "", _ROLE
            return None
        if expected is _VALUE:
            draft.branches.append((self._open[-1], self._role, word))
            self._expected = _ROLE
        elif expected is _VARIABLE and word[0] != '"':
            if word in draft.nodes:
                return f"the variable {word!r} is defined twice"
            if self._open:
                draft.branches.append((self._open[-1], self._role, word))
            self._open.append(len(draft.nodes))
            draft.nodes[word] = len(draft.nodes)
            self._expected = _SLASH
        else:
            return self._unexpected(word)
        if problem := size_problem(len(draft.nodes), len(draft.branches)):
            raise LimitError(problem, self._source, draft.line)
        return None

    def _take_mark(self, token: str) -> str | None:
        mark = _MARK.fullmatch(token)
        if mark is None:
            return f"{token[:40]!r} is not a token mark such as '~e.3'"
        draft, numbers = self._draft, tuple(map(int, mark[1].split(",")))
        if self._expected is _ROLE:
            if self._role:
                draft.branch_marks[len(draft.branches) - 1] = numbers
            else:
                draft.node_marks[len(draft.concepts) - 1] = numbers
        return None

    def _take_comment(self, comment: str) -> None:
        if self._expected is not _GRAPH:
            return
        keys = list(_KEY.finditer(comment))
        for key, following in zip(keys, [*keys[1:], None], strict=False):
            if key[1] == "snt":
                self._refuse_lone_sentence()
                self._sentence_line = self._line
            # A sentence may itself hold "::", so it takes the rest of its line.
            end = None if following is None or key[1] in _FREE_TEXT_KEYS else following.start()
            self._metadata[key[1]] = comment[key.end() : end].strip()
            if end is None:
                break

    def _refuse_lone_sentence(self) -> None:
        """Skipping a sentence with no graph would pair every later graph wrongly."""
        if "snt" in self._metadata:
            problem = "this sentence has no graph; write (a / amr-empty) for a failed parse"
            raise GraphSyntaxError(problem, self._source, self._sentence_line)

    def _unexpected(self, token: str) -> str:
        if token == '"':
            return "a quotation mark is never closed"
        if token == ")" and self._expected is _GRAPH:
            return "a stray ')' follows the end of a graph"
        if token == ")" and self._expected is _VARIABLE:
            return "'()' is empty; a node needs a variable and a concept, as in (c / cat)"
        problem = f"expected {self._expected}, found {token[:40]!r}"
        if token == "(" and self._expected is _ROLE:
            problem += f"; the graph that begins on line {self._draft.line} may lack a ')'"
        return problem
