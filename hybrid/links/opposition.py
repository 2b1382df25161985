"""The ways in which two words can be opposites, and the pairs that WordNet lacks."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from quasiphrase.graphs.negation import NEGATING_PREFIXES
from quasiphrase.parsers.lexicon.lexicon import Entry
from quasiphrase.text import unaccented

# WordNet has no prepositions or determiners. Each pair lists its words in the six languages.
OPPOSED_FUNCTION_WORDS = (
    ("with avec com con mit", "without sans sem senza sin ohne"),
    ("before avant antes prima vor bevor", "after après depois após después dopo nach nachdem"),
    ("above over dessus acima sopra encima über", "below under beneath sous sob sotto bajo unter"),
    ("for pour für", "against contre contra contro gegen"),
    ("all every tout tous todo tutto alle", "no none aucun nenhum nessuno ninguno kein"),
    ("everyone everybody", "nobody"),
    ("everything tudo alles", "nothing rien nada niente nichts"),
    ("inside within", "outside"),
)
# It also opposes words one to one, where any word for one direction opposes all for the other.
_DIRECTIONS = (
    (
        "up rise raise gain grow growth increase climb jump advance add soar surge rally swell "
        "expand enlarge ascend high monter augmenter croître accroître hausse élever subir "
        "aumentar crescer aumento elevar alta",
        "down off fall drop sink decline decrease diminish reduce lessen lower dip slip slide shed "
        "lose loss shrink dwindle plunge tumble descend low baisser baisse diminuer réduire "
        "descendre chuter chute cair descer diminuir reduzir baixar queda",
    ),
    (
        "more most many much often always plus beaucoup souvent toujours mais muito sempre",
        "less least few little seldom rarely moins peu rarement menos pouco raramente",
    ),
    (
        "allow permit accept approve admit grant support agree consent confirm permettre autoriser "
        "accepter approuver soutenir confirmer permitir aceitar aprovar apoiar confirmar",
        "forbid ban prohibit prevent reject refuse deny oppose condemn interdire empêcher rejeter "
        "refuser nier démentir opposer condamner proibir impedir rejeitar recusar negar condenar",
    ),
    (
        "begin start open continue found build create commencer ouvrir continuer construire "
        "começar abrir continuar construir",
        "end stop finish close cease abolish destroy demolish finir cesser arrêter fermer détruire "
        "acabar terminar parar fechar destruir",
    ),
    (
        "good well better best bon bien meilleur mieux bom bem melhor",
        "bad badly ill evil worse worst mauvais mal pire mau pior",
    ),
    (
        "live alive life survive bear birth vivre vivant vie naître viver vivo vida nascer",
        "die dead death perish mourir mort périr morrer morto morte perecer",
    ),
    ("first early eldest premier tôt primeiro cedo", "last late final dernier tard último tarde"),
)
_MIN_STEM = 4
_KEPT_WORDS = 10_000


class Poles(NamedTuple):
    """What a word stands for, and what it stands against."""

    entry: Entry
    own: frozenset[Hashable]
    against: frozenset[Hashable]


@lru_cache(_KEPT_WORDS)
def poles(entry: Entry, form: str) -> Poles:
    """Return a word's poles. Two words may be opposites if one is against the other's own."""
    words = {entry.lemma, form}
    listed = [place for word in words for place in _listed().get(unaccented(word), ())]
    stems = {
        word.removeprefix(prefix)
        for word in words
        for prefix in NEGATING_PREFIXES.get(entry.language, ())
        if word.startswith(prefix) and len(word) - len(prefix) >= _MIN_STEM
    }
    stems |= {word.removesuffix("less") + "ful" for word in words if word.endswith("less")}
    own = {*entry.weights, *entry.parents, *entry.derived, *entry.similar, *words, *listed}
    against = {*entry.opposite, *stems, *((scale, not end) for scale, end in listed)}
    return Poles(entry, frozenset(own), frozenset(against))


def opposition(one: Poles, other: Poles) -> list[float]:
    """Grade two words as antonyms, kin of antonyms, affixed, and listed; and as synonyms."""
    a, b = one.entry, other.entry
    keys = (one.against & other.own) | (other.against & one.own)
    scales = [key[0] for key in keys if isinstance(key, tuple)]
    both_ways = (a, b), (b, a)
    return [
        max(_shared(x.opposite, y.weights) for x, y in both_ways),
        max(
            _shared(x.opposite, k) for x, y in both_ways for k in (y.parents, y.derived, y.similar)
        ),
        any(isinstance(key, str) for key in keys),
        any(scale < len(_DIRECTIONS) for scale in scales),
        any(scale >= len(_DIRECTIONS) for scale in scales),
        _shared(a.weights, b.weights),
    ]


@cache
def _listed() -> dict[str, list[tuple[int, bool]]]:
    places = defaultdict(list)
    for scale, ends in enumerate((*_DIRECTIONS, *OPPOSED_FUNCTION_WORDS)):
        for end, words in enumerate(ends):
            for word in words.split():
                places[unaccented(word)].append((scale, bool(end)))
    return places


def _shared(one: Mapping[int, float], other: Mapping[int, float]) -> float:
    return float(max((one[c] * other[c] for c in one.keys() & other.keys()), default=0) ** 0.5)
