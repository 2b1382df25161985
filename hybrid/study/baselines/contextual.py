"""Any Hugging Face text encoder, with its last layer pooled by TF-IDF."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from quasiphrase.errors import ResourceError
from quasiphrase.hybrid.study.baselines.pooling import WORD, Vectors, WordCounts

_BATCH_SIZE = 32
_WINDOW = 512


class ContextualEncoder:
    """A word's vector is the mean of its pieces. A long sentence is read window by window."""

    def __init__(self, folder: Path, counts: WordCounts, device: str = "cpu") -> None:
        logging.disable_progress_bar()
        # The checkpoints also hold a language-model head, which would be reported as unused.
        logging.set_verbosity_error()
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model = AutoModel.from_pretrained(folder, trust_remote_code=False, use_safetensors=True)
        except (OSError, ValueError) as error:
            reason = str(error).splitlines()[0]
            raise ResourceError(f"{folder}: not a Hugging Face text encoder: {reason}") from error
        if model.config.is_encoder_decoder:
            model = model.get_encoder()
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        self._model, self._counts, self._device = model.to(device).eval(), counts, device
        positions = getattr(model.config, "max_position_embeddings", _WINDOW)
        self._window = min(self._tokenizer.model_max_length, positions, _WINDOW)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return one vector a text. Texts of like length waste least padding."""
        starts = range(0, len(texts), _BATCH_SIZE)
        return np.concatenate([self._batch(texts[i : i + _BATCH_SIZE]) for i in starts])

    def _batch(self, texts: Sequence[str]) -> Vectors:
        pieces = self._tokenizer(
            list(texts),
            padding=True,
            truncation=True,
            max_length=self._window,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        spans = pieces.pop("offset_mapping").numpy()
        owners = pieces.pop("overflow_to_sample_mapping").numpy()
        with torch.inference_mode():
            states = self._model(**pieces.to(self._device)).last_hidden_state.float().cpu().numpy()
        return np.array(
            [
                self._weights(text, np.concatenate(spans[owners == index]))
                @ np.concatenate(states[owners == index])
                for index, text in enumerate(texts)
            ],
            np.float32,
        )

    def _weights(self, text: str, spans: NDArray) -> NDArray:
        """Share each word's IDF among its pieces. Padding and special tokens span nothing."""
        weights = np.zeros(len(spans))
        for word in WORD.finditer(text):
            inside = (spans[:, 0] < word.end()) & (spans[:, 1] > word.start())
            weights[inside] += self._counts.idf(word[0]) / max(inside.sum(), 1)
        return weights / max(weights.sum(), 1)
