"""The one way to get analyses: each distinct sentence once, cached, here or on a cluster."""

import random
from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

from quasiphrase.data.analysis import Analysis, Utterance
from quasiphrase.data.document import Sentence
from quasiphrase.data.progress import Advance, progress
from quasiphrase.data.storage import codec
from quasiphrase.data.storage.cache import Cache, cache_key
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.analysis.settings import AnalysisSettings
from quasiphrase.parsers.models import store as models

if TYPE_CHECKING:
    from quasiphrase.parsers.analysis.cluster import Cluster

# A chunk is the unit of saving, and so the most work that an interruption loses.
CHUNK_SENTENCES = 256
CHUNK_CHARACTERS = 48_000
_LOOKUPS_AT_ONCE = 4096

Chunk = Sequence[Utterance]


class AnalysisService:
    """Analyses sentences, and saves each chunk as it is done so that a stopped run resumes."""

    def __init__(
        self,
        settings: AnalysisSettings | None = None,
        cache: bool | Cache = True,
        scheduler: str | None = None,
        *,
        analyser: Analyser | None = None,
    ) -> None:
        """An *analyser* that already has its models loaded takes the place of *settings*."""
        self.analyser = analyser or Analyser(settings)
        self.settings = self.analyser.settings
        self.counts = {"analysed": 0, "cached": 0}
        """Distinct sentences so far, by where their analysis came from."""
        self._cache = Cache() if cache is True else cache or None
        self._scheduler = scheduler
        self.batch_size = CHUNK_SENTENCES * (256 if scheduler else 32)
        """How many sentences of a long stream to ask for at once, to keep every worker busy."""

    def analyse(
        self, sentences: Sequence[Sentence], advance: Advance | None = None
    ) -> list[Analysis]:
        """Return one analysis a sentence. A caller that shows its own progress passes *advance*."""
        return self.analyse_utterances(self._utterances(sentences), advance)

    def analyse_utterances(
        self, utterances: Sequence[Utterance], advance: Advance | None = None
    ) -> list[Analysis]:
        """Like `analyse`, for texts that are already clean."""
        repeats = Counter(utterances)
        known = self._recall_analyses(list(repeats))
        missing = [utterance for utterance in repeats if utterance not in known]
        self.counts["cached"] += len(known)
        waiting = sum(repeats[utterance] for utterance in missing)
        if advance:
            advance(len(utterances) - waiting)
        elif missing:
            self.fetch_models(utterance.language for utterance in missing)
        display = nullcontext(advance) if advance else progress("Analysing sentences", waiting)
        with display as count, closing(self._run(_chunks(missing))) as results:
            for chunk, analyses in results:
                self._remember_analyses(chunk, analyses)
                known.update(zip(chunk, analyses, strict=True))
                self.counts["analysed"] += len(chunk)
                count(sum(repeats[utterance] for utterance in chunk))
        return [known[utterance] for utterance in utterances]

    def fetch_models(self, languages: Iterable[str]) -> None:
        """Download what analysis will need, so that its progress bars come before any other."""
        if self._scheduler:
            return
        for encoder in (self.settings.encoder, models.DEFAULT_ENCODER):
            models.encoder_folder(encoder)
        if not self.settings.conllu:
            for language in sorted(models.TAGGERS.keys() & set(languages)):
                models.tagger_folder(language)

    def recall(self, key: str) -> bytes | None:
        """Return what `remember` stored under *key*, if the cache still has it."""
        stored = cache_key("result", key)
        return self._cache.get([stored]).get(stored) if self._cache else None

    def remember(self, key: str, data: bytes) -> None:
        """Keep a later stage's result in the cache. *key* must name all that decides it."""
        if self._cache:
            self._cache.put({cache_key("result", key): data})

    def _utterances(self, sentences: Sequence[Sentence]) -> list[Utterance]:
        if not (self.settings.parser or self.settings.conllu):
            return [Utterance(sentence.clean, sentence.language) for sentence in sentences]
        # A parse made elsewhere may be filed under the id of a record that is one sentence.
        divided = {sentence.document for sentence in sentences if sentence.position}
        return [
            Utterance(one.clean, one.language, None if one.document in divided else one.document)
            for one in sentences
        ]

    def _key(self, utterance: Utterance) -> bytes:
        return cache_key("analysis", self._signature, *utterance)

    def _recall_analyses(self, utterances: Sequence[Utterance]) -> dict[Utterance, Analysis]:
        known: dict[Utterance, Analysis] = {}
        if not self._cache:
            return known
        with codec.collector_paused():
            for first in range(0, len(utterances), _LOOKUPS_AT_ONCE):
                keys = {self._key(one): one for one in utterances[first : first + _LOOKUPS_AT_ONCE]}
                for key, value in self._cache.get(keys).items():
                    known[keys[key]] = codec.decode(value)
        return known

    def _remember_analyses(self, chunk: Chunk, analyses: Sequence[Analysis]) -> None:
        if self._cache:
            pairs = zip(chunk, analyses, strict=True)
            self._cache.put({self._key(one): codec.encode(analysis) for one, analysis in pairs})

    def _run(self, chunks: Sequence[Chunk]) -> Generator[tuple[Chunk, list[Analysis]], None, None]:
        if chunks and self._scheduler:
            yield from self._cluster.analyse(chunks)
        elif chunks:
            with closing(self.analyser.analyse_chunks(chunks)) as results:
                yield from zip(chunks, results, strict=True)

    @cached_property
    def encoder_id(self) -> str:
        """Tells this service's sentence vectors from those of any other encoder."""
        return models.encoder_identity(self.settings.encoder)

    @cached_property
    def _signature(self) -> str:
        if self.encoder_id == self.analyser.versions["encoder"]:
            return self.analyser.signature
        return f"{self.analyser.signature}; {self.encoder_id}"

    @cached_property
    def _cluster(self) -> "Cluster":
        from quasiphrase.parsers.analysis.cluster import Cluster

        return Cluster(str(self._scheduler), self.analyser)


def _chunks(utterances: Sequence[Utterance]) -> Sequence[Chunk]:
    """Group sentences of one language and like length, which the models batch without waste."""
    chunks: list[list[Utterance]] = []
    characters = 0
    for utterance in sorted(utterances, key=lambda one: (one.language, len(one.text))):
        if not chunks or len(chunks[-1]) == CHUNK_SENTENCES or characters > CHUNK_CHARACTERS:
            chunks.append([])
            characters = 0
        chunks[-1].append(utterance)
        characters += len(utterance.text)
    # Mixing short with long keeps the estimate of the time left honest.
    random.Random(0).shuffle(chunks)
    return chunks
