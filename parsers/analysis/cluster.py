"""Analysis on a Dask cluster. Each worker runs the same `Models` as a local run does."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from quasiphrase.data import workers
from quasiphrase.data.analysis import Analysis, Utterance
from quasiphrase.data.storage import codec
from quasiphrase.errors import QuasiphraseError, ResourceError
from quasiphrase.parsers.analysis.models import Models
from quasiphrase.parsers.analysis.settings import AnalysisSettings

Chunk = Sequence[Utterance]


def analyse_remotely(
    address: str, models: Models, chunks: Sequence[Chunk], graphs: bool
) -> Iterator[tuple[Chunk, list[Analysis]]]:
    """Yield each chunk with its analyses as it finishes."""
    settings = asdict(models.settings)
    jobs = (codec.pack((settings, models.versions, chunk, graphs)) for chunk in chunks)
    for number, result in workers.spread(analyse_task, jobs, address):
        refusal, analyses = codec.unpack(result)
        if refusal:
            raise ResourceError(f"A worker at {address} cannot go on: {refusal}")
        yield chunks[number], [codec.decode(analysis) for analysis in analyses]


def analyse_task(job: bytes) -> bytes:
    """Run on a worker: return a refusal or None, and the encoded analyses of one chunk."""
    from distributed import get_worker

    settings, versions, chunk, graphs = codec.unpack(job)
    worker = get_worker()
    kept = vars(worker).setdefault("quasiphrase", {"turn": threading.Lock()})
    try:
        with kept["turn"]:  # The models run threads of their own.
            if kept.get("settings") != settings:
                models = Models(AnalysisSettings(**settings), worker.state.nthreads)
                kept.update(settings=settings, models=models)
            _check_versions(kept["models"].versions, versions)
            analyses = kept["models"].analyse([Utterance(*one) for one in chunk], graphs)
    except (QuasiphraseError, OSError) as error:
        return codec.pack((str(error), ()))
    return codec.pack((None, [codec.encode(analysis) for analysis in analyses]))


def _check_versions(here: dict[str, str], wanted: dict[str, str]) -> None:
    for name, version in wanted.items():
        if here.get(name) != version:
            raise ResourceError(
                f"its {name} is {here.get(name)}, but this machine's is {version}. Install the "
                "same release on every machine."
            )
