"""The negations of one sentence, and the words that each bears on."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from quasiphrase.data.analysis import Token
from quasiphrase.graphs.negation import DENIALS, NEGATING_PREFIXES, NOT_ONLY
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.parsers.lexicon.lexicon import Lexicon

PLAIN = ("not", "never", "none", "nor", "without")
STATED = (*PLAIN, "refusal", "bare")
"""The kinds that deny a claim on their own. A ``bare`` French *ne* sometimes does."""
HINTS = ("affix", "faint", "limit")
"""The kinds that may answer the other sentence's negation."""

_CONCORD_REACH = 5
_SCOPE_WORDS = 4
_SHORTEST_STEM = 4
_FRENCH_NE = ("ne", "n'", "n’")
_FRENCH_QUE = frozenset({"que", "qu'", "qu’"})
_AFFIRMING = NOT_ONLY | {"but", "sooner", "less", "doubt", "moins", "doute", "menos", "dúvida"}
_FRENCH_ENDS = frozenset({"pas", "point", "plus", "guère", "personne"})
_CORE_RELATIONS = ("nsubj", "dobj", "obj", "attr", "sb", "oa")
_COMPLEMENTS = ("acomp", "attr", "xcomp", "dobj", "obj", "oc", "pd", "pobj", "pcomp")


class Denial(NamedTuple):
    """One negation, as token indexes."""

    word: int
    last: int
    """Romance languages say ``ne … jamais`` and ``não … nada`` for one negation."""
    kind: str
    scope: tuple[int, ...]
    """The words that it may deny, the likeliest first."""


def denials(side: Profile) -> list[Denial]:
    """Return the sentence's negations, and the words that hint at one."""
    tokens, found = side.tokens, list[Denial]()
    concord = side.language not in ("en", "de")
    for word in side.words:
        earlier = next((d for d in reversed(found) if d.kind in STATED), None) if concord else None
        kind = _kind(side, word)
        if earlier and _continues(tokens, earlier, word, kind):
            whole = "not" if earlier.kind == "bare" else earlier.kind
            found[found.index(earlier)] = earlier._replace(last=word, kind=whole)
        elif kind:
            found.append(Denial(word, word, kind, (word,)))
    return [
        one._replace(kind="limit") if _only_limits(side, one) else _with_scope(side, one)
        for one in found
    ]


def _kind(side: Profile, word: int) -> str | None:
    token, language = side.tokens[word], side.language
    form = token.text.lower()
    if form in _FRENCH_NE and language == "fr":
        return "bare"
    is_step = form == "pas" and (token.pos == "NOUN" or side.tokens[word - 1].pos in ("DET", "ADP"))
    if is_step or (form == "nt" and _is_wont(side.tokens, word)):
        return None
    return _kind_of_word(form, token.lemma, token.is_content, language, side.lexicon)


@lru_cache(100_000)
def _kind_of_word(
    form: str, lemma: str, is_content: bool, language: str, lexicon: Lexicon
) -> str | None:
    for kind, words in DENIALS.items():
        listed = words.get(language, ())
        if form in listed or (kind not in PLAIN and lemma in listed):
            return kind
    return "affix" if is_content and _has_negating_affix(form, lemma, language, lexicon) else None


def _is_wont(tokens: Sequence[Token], word: int) -> bool:
    """The tagger splits the nouns "wont" and "cant" as if they had lost an apostrophe."""
    if not word or tokens[word - 1].text.lower() not in ("wo", "ca"):
        return False
    is_owned = word > 1 and (
        tokens[word - 2].pos in ("DET", "AUX") or tokens[word - 2].dep == "poss"
    )
    return is_owned or word + 1 == len(tokens) or tokens[word + 1].pos not in ("VERB", "AUX")


def _has_negating_affix(form: str, lemma: str, language: str, lexicon: Lexicon) -> bool:
    if language == "en" and form.endswith(("less", "lessly", "lessness")):
        return lemma not in ("bless", "nevertheless", "nonetheless", "doubtless")
    prefixes = (p for p in NEGATING_PREFIXES.get(language, ()) if lemma.startswith(p))
    stems = (lemma.removeprefix(prefix) for prefix in prefixes)
    return any(len(s) >= _SHORTEST_STEM and lexicon.knows(s, "X", language) for s in stems)


def _continues(tokens: Sequence[Token], earlier: Denial, word: int, kind: str | None) -> bool:
    between = tokens[earlier.last + 1 : word]
    if earlier.kind == "refusal" or len(between) >= _CONCORD_REACH:
        return False
    if any(token.pos in ("PUNCT", "CCONJ", "SCONJ") and token.text != "-" for token in between):
        return False
    form = tokens[word].text.lower()
    if earlier.kind == "bare":
        if any(token.text in _FRENCH_QUE for token in between):
            return False
        return form in _FRENCH_ENDS or kind in ("not", "never", "none", "nor")
    # The "ne" of "nul ne sait" adds nothing, where the "não" of "não … que não" does.
    return kind in ("never", "none") or (kind == "bare" and earlier.kind != "not")


def _only_limits(side: Profile, denial: Denial) -> bool:
    """Whether it is "not only", "ne … que", "no doubt" or "nothing but", which affirm."""
    if denial.kind not in (*PLAIN, "bare"):
        return False
    after = [token.text.lower() for token in side.tokens[denial.last + 1 : denial.last + 9]]
    if denial.kind == "bare":
        return not _FRENCH_QUE.isdisjoint(after)
    if side.language == "pt" and "senão" in after:
        return True
    return bool(after) and (after[0] in _AFFIRMING or after[:2] == ["plus", "tôt"])


def _with_scope(side: Profile, denial: Denial) -> Denial:
    if denial.kind in ("affix", "limit"):
        return denial
    tokens, word = side.tokens, denial.word
    token, following = tokens[word], list[int]()
    for later in range(word + 1, len(tokens)):
        if tokens[later].text in ",;:.?!" and following:
            break
        if tokens[later].is_content and later != denial.last:
            following.append(later)
    heads = []
    if (
        token.head >= 0
        and denial.kind != "refusal"
        and not (token.pos == "ADP" and token.head < word)
    ):
        heads = [token.head]
        # "No man came" denies the coming.
        if tokens[token.head].dep.startswith(_CORE_RELATIONS) and token.pos == "DET":
            heads.append(tokens[token.head].head)
    below = [i for i, t in enumerate(tokens) if t.head in heads and t.dep in _COMPLEMENTS]
    ordered = dict.fromkeys([*heads, *following[:1], *below, *following[:_SCOPE_WORDS]])
    scope = [i for i in ordered if i >= 0 and i not in (word, denial.last)]
    return denial._replace(scope=tuple(sorted(scope, key=lambda i: not tokens[i].is_content)))


def denied_in_graph(side: Profile) -> set[int]:
    """Return the tokens whose concept has negative polarity, or is an argument of one that has."""
    if not side.amr:
        return set()
    graph, tokens = side.amr.graph, side.amr.tokens.tolist()
    nodes = {node for node, role, value in graph.attributes if (role, value) == ("polarity", "-")}
    modal = {node for node in nodes if graph.concepts[node].startswith(("possible", "obligate"))}
    nodes.update(tail for head, _, tail in graph.edges if head in modal)
    return {tokens[node] for node in nodes} - {-1}
