"""The words that negate a clause."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from quasiphrase.data.analysis import Token


def _word_sets(lists: Mapping[str, str]) -> Mapping[str, frozenset[str]]:
    return MappingProxyType({code: frozenset(words.split()) for code, words in lists.items()})


NEGATORS = _word_sets(
    {
        "en": "not n't nt no never none nothing nobody nowhere neither without cannot "
        "hardly scarcely",
        "fr": "ne n' pas jamais rien aucun aucune nul nulle sans non",
        "pt": "não nao nunca jamais nada ninguém nenhum nenhuma sem",
        "es": "no nunca jamás nada nadie ningún ninguno ninguna sin",
        "it": "non mai niente nulla nessuno nessun nessuna senza",
        "de": "nicht nie niemals nichts niemand kein keine keinen keinem keiner ohne",
    }
)
IMPLIED_DENIALS = _word_sets(
    {
        "en": "fail failure lack refuse refusal deny unable cease absence absent",
        "fr": "échouer manquer refuser refus nier incapable cesser absence absent",
        "pt": "falhar faltar falta recusar negar incapaz cessar ausência ausente",
        "es": "fallar faltar falta rehusar negar incapaz cesar ausencia ausente",
        "it": "fallire mancare rifiutare negare incapace cessare assenza assente",
        "de": "scheitern fehlen weigern leugnen unfähig aufhören mangel abwesend",
    }
)
"""Lemmas that can stand for a negation: ``failed to see`` keeps the claim of ``did not see``."""
CONCORD_REACH = 5
"""Romance languages say ``ne … jamais`` and ``não … nada`` for one negation."""
NOT_ONLY = frozenset({"only", "seulement", "só", "somente", "apenas", "solo", "sólo", "nur"})


def negators(tokens: Sequence[Token], language: str) -> list[int]:
    """Return the first token of each negation."""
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
