"""Graphs from one of amrlib's sequence-to-sequence models."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.fingerprint import fingerprint
from quasiphrase.errors import ResourceError
from quasiphrase.parsers.amr.external import Answer, read_answer
from quasiphrase.parsers.models.devices import resolve_device

# amrlib imports whatever module a folder names, and its other kinds of model are pickles.
_MODULES = (".parse_xfm.inference", ".parse_t5.inference")
_OPTIONS = ("batch_size", "num_beams", "tok_name_or_path")
_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")
_PIECE = re.compile(r'"[^"]*"|[()]|[^\s()]+')


class AmrlibGraphs:
    """Runs the model in *folder*, which is loaded on first use."""

    def __init__(self, folder: Path, device: str = "auto") -> None:
        self._folder, self._device = folder, device
        self._options = _read_options(folder)
        if missing := [name for name in ("amrlib", "unidecode") if not find_spec(name)]:
            raise ResourceError(
                f"This parser needs {' and '.join(missing)}: pip install 'quasiphrase[amrlib]'"
            )

    @cached_property
    def signature(self) -> str:
        """Names the model by its content."""
        return f"amrlib {fingerprint(self._folder)[:12]}"

    def answers(self, utterances: Sequence[Utterance]) -> list[Answer]:
        """Return one answer a sentence, with any repair that amrlib made recorded."""
        texts = [utterance.text for utterance in utterances]
        with _quiet():
            beams = self._model.parse_sents(texts)
            width = self._model.num_ret_seq
            return [
                self._answer(text, beams[place * width : (place + 1) * width])
                for place, text in enumerate(texts)
            ]

    def _answer(self, text: str, beams: Sequence[str]) -> Answer:
        from amrlib.models.parse_xfm.penman_serializer import PenmanDeSerializer

        limit = self._model.max_sent_len
        cut = len(self._model.tokenizer(text, verbose=False)["input_ids"]) > limit
        graphs = [PenmanDeSerializer(written).get_graph_string() for written in beams]
        for rank, (written, penman) in enumerate(zip(beams, graphs, strict=True)):
            if read_answer(penman).parse.graph:
                repairs = {
                    f"the sentence was cut to the model's {limit} word pieces": cut,
                    "the model's first choice was malformed": rank > 0,
                    "amrlib mended the model's output": not _says_the_same(penman, written),
                }
                return read_answer(penman, "; ".join(filter(repairs.get, repairs)))
        return read_answer(graphs[0])

    @cached_property
    def _model(self) -> Any:
        from amrlib.models.parse_xfm.inference import Inference

        # Raw output, because amrlib would otherwise repair it without saying so.
        options = {**self._options, "ret_raw_gen": True, "device": resolve_device(self._device)}
        if any((self._folder / name).is_file() for name in _TOKENIZER_FILES):
            options["tok_name_or_path"] = str(self._folder)
        try:
            return Inference(str(self._folder), **options)
        except Exception as error:  # transformers and its loaders raise a dozen kinds.
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise ResourceError(
                f"amrlib cannot load the model in {self._folder}: {cause}"
            ) from error


def _read_options(folder: Path) -> dict[str, Any]:
    path = folder / "amrlib_meta.json"
    if not path.is_file():
        raise ResourceError(f"{folder} is not an amrlib model's folder: it has no {path.name}.")
    try:
        meta = json.loads(path.read_bytes())
        module, given = meta["inference_module"], dict(meta.get("kwargs", {}))
    except (ValueError, KeyError, TypeError) as error:
        raise ResourceError(f"{path} is damaged: it must name an inference_module.") from error
    if module not in _MODULES:
        raise ResourceError(
            f"{folder} holds a model for {module!r}, and only parse_xfm and parse_t5 models are "
            "run. Parse the sentences with it yourself, and give the graphs as --parser FILE."
        )
    return {name: given[name] for name in _OPTIONS if name in given}


def _says_the_same(penman: str, written: str) -> bool:
    """Whether a graph has just the brackets, roles and concepts that the model wrote."""
    from amrlib.models.parse_xfm.penman_serializer import PenmanSerializer

    pieces = [
        sorted(re.sub(r"_\d+$", "", piece) for piece in _PIECE.findall(text))
        for text in (PenmanSerializer(penman).get_graph_string(), written)
    ]
    return pieces[0] == pieces[1]


@contextmanager
def _quiet() -> Iterator[None]:
    """amrlib and penman log each repair, which the parse's status already records."""
    levels = {logger: logger.level for logger in map(logging.getLogger, ("amrlib", "penman"))}
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
