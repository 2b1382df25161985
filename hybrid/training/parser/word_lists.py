"""Compiles PropBank, the verbalisation lists and ConceptNet's translations for the parser."""

import gzip
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
from wordfreq import top_n_list, zipf_frequency

from quasiphrase.parsers.amr.words import WordLists
from quasiphrase.parsers.analysis.models import Models
from quasiphrase.parsers.lexicon.lexicon import Lexicon

COMMON_ENGLISH = 28_000
RAREST_ZIPF = 1.8
TRANSLATED = ("fr", "pt")


def compile_word_lists(data: Path, models: Models, common: int = COMMON_ENGLISH) -> WordLists:
    """Read the lists under *data*, and encode the English words that a gloss can be."""
    frames, phrases = _propbank(data / "amr/lexicon/propbank-rolesets.tsv")
    english = _english_lemmas(common)
    states = [
        encoding.words([(0, len(word))]).meaning
        for word, encoding in zip(english, models.encoder.encode(english), strict=True)
    ]
    return WordLists(
        frames,
        phrases,
        _verbalised(data / "amr/lexicon"),
        _translations(data / "conceptnet/assertions.csv.gz", set(english)),
        english,
        models.projection.reduce(np.concatenate(states)),
    )


def _propbank(path: Path) -> tuple[dict[str, list[str]], dict[str, list[tuple[str, str]]]]:
    frames, phrases = defaultdict(list), defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines()[1:]:
        frame, _, _, aliases, _, in_amr = line.split("\t")
        if in_amr != "1":
            continue
        own_name = frame.rpartition("-")[0].replace("-", "_")
        for alias in aliases.split("|") if aliases else [f"{own_name}/v"]:
            first, *rest = alias.rpartition("/")[0].split("_")
            if rest:
                phrases[first].append((rest[0], frame))
            else:
                frames[alias].append(frame)
    return dict(frames), dict(phrases)


def _verbalised(folder: Path) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for line in (folder / "verbalization-list-v1.06.txt").read_text("utf-8").splitlines():
        if rule := re.match(r"(?:MAYBE-)?VERBALIZE (\S+) TO ([^#]+)", line):
            found[rule[1]] += re.findall(r"[a-z-]+-\d\d", rule[2])
    for line in (folder / "morph-verbalization-v1.01.txt").read_text("utf-8").splitlines():
        if line.startswith("::DERIV-VERB"):
            verb, *nouns = re.findall(r'"([^"]+)"', line)
            for noun in nouns:
                found[noun].append(verb)
    return dict(found)


def _english_lemmas(common: int) -> list[str]:
    lexicon = Lexicon()
    return [
        word
        for word in top_n_list("en", common)
        if word.isalpha()
        and len(word) > 1
        and any(
            (entry := lexicon.entry(word, pos, "en")).senses and entry.lemma == word
            for pos in ("NOUN", "VERB", "ADJ", "ADV")
        )
    ]


def _translations(path: Path, english: set[str]) -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, set[str]]] = {language: defaultdict(set) for language in TRANSLATED}
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            _, relation, start, end, _ = line.split("\t")
            terms = dict(term.split("/")[2:4] for term in (start, end))
            if relation == "/r/Synonym" and terms.get("en") in english:
                for language in terms.keys() & found.keys():
                    found[language][terms[language]].add(terms["en"])
    return {
        language: {
            word: sorted(glosses)
            for word, glosses in sorted(words.items())
            if "_" not in word and zipf_frequency(word, language) >= RAREST_ZIPF
        }
        for language, words in found.items()
    }
