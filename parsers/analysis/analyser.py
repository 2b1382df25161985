"""The one way to get analyses: each distinct sentence once, cached, here or on a cluster."""

import random
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, nullcontext

from quasiphrase.data.analysis import Analysis, Utterance
from quasiphrase.data.document import Sentence
from quasiphrase.data.progress import Advance, progress
from quasiphrase.data.storage import codec
from quasiphrase.data.storage.cache import Cache, cache_key
from quasiphrase.parsers.analysis.cluster import Chunk, analyse_remotely
from quasiphrase.parsers.analysis.models import Models

# A chunk is the unit of saving, and so the most work that an interruption loses.
CHUNK_SENTENCES = 256
CHUNK_CHARACTERS = 48_000
_LOOKUPS_AT_ONCE = 4096


class Analyser:
    """Analyses sentences, and saves each chunk as it is done so that a stopped run resumes."""

    def __init__(
        self, models: Models | None = None, cache: bool | Cache = True, scheduler: str | None = None
    ) -> None:
        self.models = models or Models()
        self.cache = Cache() if cache is True else cache or None
        self.counts = {"analysed": 0, "cached": 0}
        """Distinct sentences so far, by where their analysis came from."""
        self.scheduler = scheduler
        self.batch_size = CHUNK_SENTENCES * (256 if scheduler else 32)
        """How many sentences of a long stream to ask for at once, to keep every worker busy."""

    def analyse(
        self, sentences: Sequence[Sentence], advance: Advance | None = None, graphs: bool = True
    ) -> list[Analysis]:
        """Return one analysis a sentence. A caller that shows its own progress passes *advance*.

        Without *graphs*, the AMR parser is not run.
        """
        return self.analyse_utterances(self.utterances(sentences), advance, graphs)

    def analyse_utterances(
        self, utterances: Sequence[Utterance], advance: Advance | None = None, graphs: bool = True
    ) -> list[Analysis]:
        """Like `analyse`, for texts that are already clean."""
        repeats = Counter(utterances)
        known = self._recall(list(repeats), graphs=True)
        if not graphs:
            known |= self._recall([one for one in repeats if one not in known], graphs=False)
        missing = [utterance for utterance in repeats if utterance not in known]
        self.counts["cached"] += len(known)
        waiting = sum(repeats[utterance] for utterance in missing)
        if advance:
            advance(len(utterances) - waiting)
        elif missing:
            self.fetch_models(utterance.language for utterance in missing)
        display = nullcontext(advance) if advance else progress("Analysing sentences", waiting)
        with display as count, closing(self._run(_chunks(missing), graphs)) as results:
            for chunk, analyses in results:
                new = dict(zip(chunk, analyses, strict=True))
                if self.cache:
                    self.cache.put({self._key(u, graphs): codec.encode(a) for u, a in new.items()})
                known |= new
                self.counts["analysed"] += len(chunk)
                count(sum(repeats[utterance] for utterance in chunk))
        return [known[utterance] for utterance in utterances]

    def fetch_models(self, languages: Iterable[str]) -> None:
        """Download what will run on this machine."""
        if not self.scheduler:
            self.models.fetch(languages)

    def chores(self, graphs: bool) -> list[Callable[[], object]]:
        """Return the loading that analysis on this machine would begin with."""
        return [] if self.scheduler else self.models.chores(graphs)

    def utterances(self, sentences: Sequence[Sentence]) -> list[Utterance]:
        """Return what the models are given of each sentence."""
        if not (self.models.settings.parser or self.models.settings.conllu):
            return [Utterance(sentence.clean, sentence.language) for sentence in sentences]
        # A parse made elsewhere may be filed under the id of a record that is one sentence.
        divided = {sentence.document for sentence in sentences if sentence.position}
        return [
            Utterance(
                one.clean,
                one.language,
                None if one.document in divided else one.document,
                one.printed,
            )
            for one in sentences
        ]

    def _key(self, utterance: Utterance, graphs: bool) -> bytes:
        return cache_key("analysis", self.models.fingerprint, utterance, graphs)

    def _recall(self, utterances: Sequence[Utterance], graphs: bool) -> dict[Utterance, Analysis]:
        known: dict[Utterance, Analysis] = {}
        if not self.cache:
            return known
        with codec.collector_paused():
            for first in range(0, len(utterances), _LOOKUPS_AT_ONCE):
                part = utterances[first : first + _LOOKUPS_AT_ONCE]
                keys = {self._key(one, graphs): one for one in part}
                for key, value in self.cache.get(keys).items():
                    known[keys[key]] = codec.decode(value)
        return known

    def _run(
        self, chunks: Sequence[Chunk], graphs: bool
    ) -> Generator[tuple[Chunk, list[Analysis]], None, None]:
        if chunks and self.scheduler:
            yield from analyse_remotely(self.scheduler, self.models, chunks, graphs)
        elif chunks:
            with closing(self.models.analyse_chunks(chunks, graphs)) as results:
                yield from zip(chunks, results, strict=True)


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
    return sorted(chunks, key=lambda chunk: chunk[0].language)
