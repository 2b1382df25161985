"""What is measured of an encoder itself: its shape, its word projection and its cosines' scale."""

import gzip
import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from quasiphrase.data.analysis import unit_rows
from quasiphrase.data.model import Bundle, Cosines, EncoderFacts
from quasiphrase.data.readers.content import read_text
from quasiphrase.hybrid.core.batch import Floats
from quasiphrase.hybrid.training.standard import StandardData
from quasiphrase.parsers.analysis.models import Models
from quasiphrase.parsers.concept_similarity import ConceptSimilarity
from quasiphrase.parsers.encoders.one_pass import OnePassEncoder
from quasiphrase.parsers.encoders.projection import WordProjection
from quasiphrase.parsers.encoders.transformer import SentenceEncoder
from quasiphrase.parsers.models import store

_WORD = re.compile(r"\w+")
_PROBE = "The ferry crossed the strait before dawn, and nobody saw the lighthouse."
_SAME_VECTOR = 0.9999
_LONGEST_WINDOW = 254
_SCALE_PAIRS = 1000


def encoder_facts(name: str) -> EncoderFacts:
    """Describe a sentence-transformers model, named as for ``--encoder``."""
    folder = store.encoder_folder(name)
    whole = SentenceEncoder(folder)
    config = json.loads((folder / "config.json").read_bytes())
    is_plain_bert = (config["model_type"], config.get("hidden_act")) == ("bert", "gelu")
    facts = EncoderFacts(
        store.encoder_name(name),
        store.encoder_identity(name),
        whole.layers,
        min(whole.window - 2, _LONGEST_WINDOW),
        quantises=is_plain_bert and (folder / "model.safetensors").exists(),
        pools_by_mean=True,
    )
    [ours] = OnePassEncoder(facts, "fp32").encode([_PROBE])
    [theirs] = whole.encode([_PROBE])
    is_same = ours.vector.shape == theirs.shape and ours.vector @ theirs > _SAME_VECTOR
    return facts._replace(pools_by_mean=bool(is_same))


def fit_projection(data: StandardData, models: Models) -> WordProjection:
    """Fit it on news, speeches, fiction, polemic and verse in three languages."""
    texts = []
    for name in ("llm-news", "soteu", "wikipedia"):
        graphs = gzip.decompress((data.folder / f"amr/silver/{name}.amr.gz").read_bytes()).decode()
        texts += data.sample(re.findall(r"^# ::snt (.+)$", graphs, re.MULTILINE), 400)
    for name in ("sterne-tristram", "joly-dialogue", "camoes-lusiadas"):
        book = " ".join(read_text(data.folder / f"books/{name}.txt").split())
        texts += data.sample(re.findall(r"(?<=[.?!] )[A-Z][^.?!]{40,200}[.?!]", book), 250)
    for name in ("themes-en", "themes-fr", "themes-pt"):
        texts += data.sample(data.retrieval(name, "train").corpus.texts, 200)
    return WordProjection.fit(np.concatenate([states for _, states in _encoded(models, texts)]))


def fit_cosines(data: StandardData, models: Models) -> Cosines:
    """Put each threshold where as many pairs pass it as pass the shipped bundle's."""
    rows = data.sample(data.pairs("stsb-en", "train"), _SCALE_PAIRS)
    sides = [row.sentence1 for row in rows], [row.sentence2 for row in rows]
    shipped = Bundle.load()
    known, ours = (_cosines(each, *sides) for each in (Models(bundle=shipped), models))
    theirs: Sequence[Any] = shipped.cosines
    scales = [
        scale._make(np.interp(scale, np.sort(old), np.sort(new)).round(3).tolist())
        for scale, old, new in zip(theirs, known, ours, strict=True)
    ]
    return Cosines(*scales)


def _cosines(models: Models, ones: Sequence[str], others: Sequence[str]) -> list[Floats]:
    """Return those of sentences, of words' nearest counterparts and of labels.

    Each sentence meets its partner and a stranger.
    """
    texts, count = [*ones, *others], len(ones)
    vectors, states = zip(*_encoded(models, texts), strict=True)
    if models.sentence_encoder:
        vectors = tuple(models.sentence_encoder.encode(texts))
    words = [unit_rows(models.projection.reduce(own)) for own in states]
    pairs = [(one, count + (one + step) % count) for step in (0, 1) for one in range(count)]
    labels = sorted({word for text in ones for word in _WORD.findall(text.lower())})[:_SCALE_PAIRS]
    concepts = ConceptSimilarity(models.lexicon, models.bundle).distinctive(labels)
    return [
        np.array([vectors[one] @ vectors[other] for one, other in pairs]),
        np.concatenate([(words[a] @ words[b].T).max(axis=1, initial=-1) for a, b in pairs]),
        (concepts @ concepts.T).ravel(),
    ]


def _encoded(models: Models, texts: Sequence[str]) -> list[tuple[Any, Any]]:
    """Return each text's vector, and the states of its words."""
    with models.encoder.start(texts) as encodings:
        return [
            (own.vector, own.words([word.span() for word in _WORD.finditer(text)]).meaning)
            for text, own in zip(texts, encodings, strict=True)
        ]
