"""Models that run through sentence-transformers, on any device."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from sentence_transformers import SentenceTransformer
from transformers.utils import logging

from quasiphrase.errors import ResourceError
from quasiphrase.parsers.encoders.prompts import Role, choose_prompts
from quasiphrase.parsers.encoders.rounding import Floats

BATCH_SIZE = 32


def load_model(folder: Path, device: str) -> Any:
    """Return the sentence-transformers model that lies in *folder*."""
    logging.disable_progress_bar()
    try:
        if _is_cross_encoder(folder):
            raise ResourceError(f"{folder} is a cross-encoder: it scores pairs and has no vectors.")
        return SentenceTransformer(str(folder), device=device, local_files_only=True).eval()
    except (OSError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise ResourceError(f"{folder}: not a sentence-transformers model: {reason}") from error


def _is_cross_encoder(folder: Path) -> bool:
    """sentence-transformers would load one, drop its head and pool what is left."""
    config = folder / "config.json"
    kinds = json.loads(config.read_bytes()).get("architectures") if config.is_file() else None
    return any(kind.endswith("ForSequenceClassification") for kind in kinds or ())


class FullPrecisionNetwork:
    """An encoder's layers in fp32."""

    def __init__(
        self,
        folder: Path,
        layer_mixes: Sequence[Sequence[int]],
        device: str,
        tuned: Path | None = None,
    ) -> None:
        self._model = load_model(folder, device)[0].auto_model
        stored = load_file(tuned, device) if tuned else {}
        self._tuned = {name: weight.float() for name, weight in stored.items()}
        self._layer_mixes, self._device = layer_mixes, device

    def states(self, windows: Sequence[Sequence[int]]) -> list[Floats]:
        """Return for each window an array of (layer mix, word piece, dimension)."""
        by_length = sorted(range(len(windows)), key=lambda index: len(windows[index]))
        found: dict[int, Floats] = {}
        for first in range(0, len(windows), BATCH_SIZE):
            batch = by_length[first : first + BATCH_SIZE]
            found.update(zip(batch, self._run([windows[index] for index in batch]), strict=True))
        return [found[index] for index in range(len(windows))]

    def _run(self, windows: Sequence[Sequence[int]]) -> list[Floats]:
        rows = [torch.tensor(window) + 1 for window in windows]
        padded = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(self._device)
        pieces = {"input_ids": (padded - 1).clamp(min=0), "attention_mask": padded > 0}
        with torch.inference_mode():
            layers = self._model(**pieces, output_hidden_states=True).hidden_states
            mixes = [sum(layers[layer] for layer in mix) / len(mix) for mix in self._layer_mixes]
            if self._tuned:
                mixes.append(torch.func.functional_call(self._model, self._tuned, (), pieces)[0])
            states = torch.stack(mixes, dim=1).cpu().numpy()
        return [states[row, :, : len(window)] for row, window in enumerate(windows)]


class SentenceEncoder:
    """Sentence vectors from any sentence-transformers model."""

    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self._model = load_model(folder, device)
        self.prompts = choose_prompts(folder, self._model.prompts, self._model.default_prompt_name)

    @property
    def layers(self) -> int:
        """How deep its transformer is."""
        return self._model[0].auto_model.config.num_hidden_layers

    @property
    def window(self) -> int:
        """The most word pieces that it reads at once."""
        return self._model.max_seq_length

    def encode(self, texts: Sequence[str], role: Role = "sentence") -> Floats:
        """Return unit vectors. A text past the model's window gets the mean of its parts."""
        prompt = self.prompts[role]
        parts = [self._parts(text, prompt) for text in texts]
        vectors = self._model.encode(
            [part for own in parts for part in own],
            prompt=prompt,
            batch_size=BATCH_SIZE,
            show_progress_bar=False,
        )
        sums = np.add.reduceat(vectors, np.cumsum([0, *map(len, parts[:-1])]))
        return (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float32)

    def _parts(self, text: str, prompt: str) -> list[str]:
        window = self._model.max_seq_length
        if not window or math.isinf(window) or len(text) < 2 or len(prompt + text) < window // 2:
            return [text]
        if len(self._model.tokenizer(prompt + text, verbose=False)["input_ids"]) <= window:
            return [text]
        half = len(text) // 2
        cut = space if (space := text.rfind(" ", half // 2, half)) > 0 else half
        return self._parts(text[:cut], prompt) + self._parts(text[cut:].lstrip(), prompt)
