"""The words that negate, by language."""

from collections.abc import Mapping
from types import MappingProxyType


def _word_sets(*tables: Mapping[str, str]) -> Mapping[str, frozenset[str]]:
    words = {code: " ".join(table[code] for table in tables).split() for code in tables[0]}
    return MappingProxyType({code: frozenset(own) for code, own in words.items()})


_PARTICLES = {
    "en": "not n't n’t never no",
    "fr": "ne n' n’ pas jamais non",
    "pt": "não nunca jamais",
    "es": "no nunca",
    "it": "non mai",
    "de": "nicht nie niemals kein",
}
PARTICLES = frozenset(" ".join(_PARTICLES.values()).split())
"""They say nothing else, so a graph shows them as the polarity of their head."""
NEGATORS = _word_sets(
    _PARTICLES,
    {
        "en": "nt none nothing nobody nowhere neither without cannot hardly scarcely",
        "fr": "rien aucun aucune nul nulle sans",
        "pt": "nao nada ninguém nenhum nenhuma sem",
        "es": "jamás nada nadie ningún ninguno ninguna sin",
        "it": "niente nulla nessuno nessun nessuna senza",
        "de": "nichts niemand keine keinen keinem keiner ohne",
    },
)
IMPLIED_DENIALS = _word_sets(
    {
        "en": "nor fail failure lack refuse refusal deny unable impossible abstain cease absence "
        "absent",
        "fr": "ni échouer manquer refuser refus nier incapable impossible cesser absence absent",
        "pt": "nem falhar faltar falta recusar negar incapaz impossível cessar ausência ausente",
        "es": "ni fallar faltar falta rehusar negar incapaz imposible cesar ausencia ausente",
        "it": "né fallire mancare rifiutare negare incapace impossibile cessare assenza assente",
        "de": "weder scheitern fehlen weigern leugnen unfähig unmöglich aufhören mangel abwesend",
    }
)
"""Lemmas that can stand for a negation: ``failed to see`` keeps the claim of ``did not see``."""
NOT_ONLY = frozenset({"only", "seulement", "só", "somente", "apenas", "solo", "sólo", "nur"})
