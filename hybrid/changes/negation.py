"""The one reading of negation, which the signals and the account share."""

from collections.abc import Set

from quasiphrase.graphs.negation import IMPLIED_DENIALS, NEGATORS, NOT_ONLY
from quasiphrase.hybrid.core.profile import Profile

CONCORD_REACH = 5
"""Romance languages say ``ne … jamais`` and ``não … nada`` for one negation."""


def negators(side: Profile) -> list[int]:
    """Return the first token of each negation."""
    tokens, language = side.tokens, side.language
    listed = NEGATORS.get(language, frozenset())
    forms = [token.text.lower() for token in tokens]
    found: list[int] = []
    for index, form in enumerate(forms):
        if form not in listed or (form == "pas" and tokens[index].pos == "NOUN"):
            continue
        following = forms[index + 1 : index + 1 + CONCORD_REACH]
        if NOT_ONLY.intersection(following[: 3 if language == "fr" else 1]):
            continue
        if form in ("ne", "n'") and listed.isdisjoint(following) and {"que", "qu'"} & {*following}:
            continue  # "ne … que" means "only".
        if language in ("en", "de") or not found or index - found[-1] > CONCORD_REACH:
            found.append(index)
    return found


def unanswered(side: Profile, linked: Set[int], other: Profile) -> int:
    """Count the negations of *linked* words that the other sentence has nothing to set against."""
    shared = sum(not linked.isdisjoint(scope) for scope in side.view(_scopes))
    new_words = {token.lemma for token in other.tokens} - {token.lemma for token in side.tokens}
    implied = new_words.intersection(IMPLIED_DENIALS.get(other.language, ()))
    return shared - len(other.view(negators)) - len(implied)


def _scopes(side: Profile) -> list[set[int]]:
    """Return, for each negation, itself and the words that it may deny."""
    tokens, scopes = side.tokens, []
    deniable = [
        i for i, t in enumerate(tokens) if (t.is_content and t.pos != "ADV") or t.pos == "PRON"
    ]
    for index in side.view(negators):
        scope = {index, next((later for later in deniable if later > index), index)}
        if tokens[index].pos not in ("ADP", "SCONJ"):
            scope.add(tokens[index].head)
        scopes.append(scope)
    return scopes
