"""Sentences made by rule for the ranker to learn from: reversed copies, and borrowed phrases."""

import random
from collections.abc import Iterator, Sequence

from wordfreq import zipf_frequency

from quasiphrase.data.analysis import Analysis, Token

OPPOSITES = (
    "rose/fell up/down more/less before/after higher/lower increase/decrease increased/decreased "
    "won/lost win/lose buy/sell bought/sold open/closed large/small big/little young/old "
    "good/bad strong/weak accepted/rejected best/worst early/late gain/loss legal/illegal "
    "guilty/innocent long/short high/low inside/outside first/last likely/unlikely rich/poor "
    "public/private hot/cold easy/difficult positive/negative true/false same/different"
)


def foils(sentence: Analysis) -> list[str]:
    """Return the English sentence negated, with its actors swapped, and with an antonym."""
    made = (make(sentence.text, sentence.tokens) for make in (_negated, _swapped, _opposed))
    return [text for text in made if text and text != sentence.text]


def grafts(sources: Sequence[Analysis], hosts: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the number of a source, and a host sentence with a phrase of it after a comma."""
    chance = random.Random(0)
    hosts = [host for host in hosts if ", " in host]
    for number, source in enumerate(sources if hosts else ()):
        tokens = source.tokens
        content = [i for i, token in enumerate(tokens) if token.is_content]
        spans = [
            tokens[first : last + 1]
            for first, last in zip(content, content[chance.choice((2, 2, 3)) :], strict=False)
            if last - first < 8
            and all(token.pos not in ("PUNCT", "PROPN") for token in tokens[first : last + 1])
            and sum(zipf_frequency(t.text, "en") < 4.7 for t in tokens[first : last + 1]) > 1
        ]
        if spans:
            words = chance.choice(spans)
            before, _, after = chance.choice(hosts).partition(", ")
            yield number, f"{before}, {source.text[words[0].start : words[-1].end]}, {after}"


def _negated(text: str, tokens: Sequence[Token]) -> str | None:
    if negations := [token for token in tokens if token.dep == "neg"]:
        only = negations[0]
        is_plain = len(negations) == 1 and only.text in ("not", "never")
        return text[: only.start] + text[only.end + 1 :] if is_plain else None
    root = next(index for index, token in enumerate(tokens) if token.head < 0)
    verb = next((t for t in tokens if t.head == root and t.pos == "AUX"), tokens[root])
    if verb.pos == "AUX":
        return f"{text[: verb.end]} not{text[verb.end :]}"
    if verb.pos != "VERB" or "VerbForm=Fin" not in verb.morph:
        return None
    helper = "did" if "Past" in verb.morph else "does" if "Person=3" in verb.morph else "do"
    return f"{text[: verb.start]}{helper} not {verb.lemma}{text[verb.end :]}"


def _swapped(text: str, tokens: Sequence[Token]) -> str | None:
    for subject, word in enumerate(tokens):
        if word.dep != "nsubj" or word.pos not in ("NOUN", "PROPN"):
            continue
        for other, token in enumerate(tokens):
            if token.dep == "dobj" and token.head == word.head and token.pos in ("NOUN", "PROPN"):
                (a, b), (c, d) = _extent(tokens, subject), _extent(tokens, other)
                if b <= c:
                    first = text[a].lower() + text[a + 1 : b] if word.pos == "NOUN" else text[a:b]
                    swapped = text[:a] + text[c:d] + text[b:c] + first + text[d:]
                    return swapped[0].upper() + swapped[1:]
    return None


def _extent(tokens: Sequence[Token], head: int) -> tuple[int, int]:
    inside = {head}
    for _ in tokens:
        inside |= {index for index, token in enumerate(tokens) if token.head in inside}
    return tokens[min(inside)].start, tokens[max(inside)].end


def _opposed(text: str, tokens: Sequence[Token]) -> str | None:
    pairs = [pair.split("/") for pair in OPPOSITES.split()]
    opposite = {one: other for a, b in pairs for one, other in ((a, b), (b, a))}
    token = next((token for token in tokens if token.text in opposite), None)
    return text[: token.start] + opposite[token.text] + text[token.end :] if token else None
