"""Tell which language a text is in."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import takewhile

from langcodes import standardize_tag, tag_is_valid
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from quasiphrase.errors import ConfigError

__all__ = ["detect_language", "language_code"]

DEFAULT_LANGUAGE = "en"

# Log odds added to the detector's, which takes all its languages to be equally likely.
# A paragraph outweighs them; a few words do not.
_TAGGED = {"en": 25.0, "fr": 22.0, "pt": 22.0, "de": 21.0, "es": 21.0, "it": 21.0}
_WIDELY_READ = frozenset(
    {"ar", "bg", "ca", "cs", "da", "el", "fa", "fi", "he", "hi", "hr", "hu", "id", "ja", "ko", "la",
     "nl", "no", "pl", "ro", "ru", "sv", "tr", "uk", "vi", "zh"}
)  # fmt: skip
_WIDELY_READ_ODDS = 8.0
_EXPECTED_ODDS = 25.0
# Creoles and regional tongues that the detector sees in old spelling and in bad scans.
_LOOKALIKES = frozenset({"an", "ext", "gcf", "gcr", "lij", "pcm", "vec", "wa", "zxx"})

_SAMPLES, _SAMPLE_LENGTH = 25, 800
_WORD = re.compile(r"[^\W\d_]+")
_NAMES = {
    "en": "english", "fr": "french français francais", "pt": "portuguese português portugues",
    "de": "german deutsch", "it": "italian italiano", "es": "spanish español espanol",
    "la": "latin", "nl": "dutch", "ru": "russian", "el": "greek",
}  # fmt: skip


def language_code(name: str) -> str:
    """Return the code of a language as people write it.

    >>> language_code("pt_BR"), language_code("French"), language_code("deu")
    ('pt', 'fr', 'de')
    """
    tag = name.strip().lower().replace("_", "-")
    tag = next((code for code, names in _NAMES.items() if tag in names.split()), tag)
    if not re.fullmatch(r"[a-z]{2,3}(-\w+)*", tag) or not tag_is_valid(tag):
        raise ConfigError(f"Unknown language {name!r}. Give a code such as en, fr or pt.")
    return standardize_tag(tag).partition("-")[0]


def detect_language(text: str, expected: str | None = None) -> str:
    """Return the code of the language of *text*. In doubt it is *expected*, or a common one."""
    if len(text) <= 2 * _SAMPLE_LENGTH:
        return _likeliest(text, expected)
    stride = max(len(text) // _SAMPLES, _SAMPLE_LENGTH)
    samples = (text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), stride))
    votes = Counter(_likeliest(sample, expected) for sample in samples if _WORD.search(sample))
    return votes.most_common(1)[0][0] if votes else expected or DEFAULT_LANGUAGE


@cache
def detector() -> LanguageIdentifier:
    """Return the model, which holds over 100 MB."""
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def _likeliest(text: str, expected: str | None) -> str:
    ranked = detector().rank(text)
    lead = ranked[0][1]
    if lead == ranked[-1][1] or not _WORD.search(text):
        return expected or DEFAULT_LANGUAGE
    reach = lead - _EXPECTED_ODDS - _TAGGED[DEFAULT_LANGUAGE]
    odds = {
        code: score + _prior(code) + _EXPECTED_ODDS * (code == expected)
        for code, score in takewhile(lambda entry: entry[1] >= reach, ranked)
        if code not in _LOOKALIKES
    }
    if not odds:
        return next(code for code, _ in ranked if code not in _LOOKALIKES)
    return max(odds, key=odds.__getitem__)


def _prior(code: str) -> float:
    return _TAGGED.get(code, _WIDELY_READ_ODDS * (code in _WIDELY_READ))


class ForeignFinder:
    """Spots the sentences that are not in the language of the text around them."""

    _FEWEST_LETTERS = 15
    _FEWEST_RARE = 12

    def __init__(self, language: str, common_words: Iterable[str]) -> None:
        self.language = language
        self._common_words = frozenset(word for word in common_words if len(word) > 2)

    def foreign_language(self, sentence: str) -> str | None:
        """Return the language of *sentence* if it is plainly another."""
        words = _WORD.findall(sentence.lower())
        if sum(map(len, words)) < self._FEWEST_LETTERS:
            return None
        # Most sentences are settled by their small words, far faster than by the detector.
        if len(self._common_words.intersection(words)) >= max(2, min(0.08 * len(words), 4)):
            return None
        found = detect_language(sentence, self.language)
        # A short row of names looks like some rare language or other.
        unlikely = not _prior(found) and sentence.isascii() and len(words) < self._FEWEST_RARE
        return None if found == self.language or unlikely else found
