"""The words that an encoder was trained to find before each text."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

Role = Literal["sentence", "query", "document"]
"""A `sentence` is compared with its like; a `query` is searched for among `document`s."""

# These repositories save no prompts: only their model cards give them.
_E5 = re.compile(r"\be5-(small|base|large)\b(?!-instruct)", re.IGNORECASE)
_E5_PROMPTS = (("query", "query: "), ("passage", "passage: "))


def choose_prompts(folder: Path, saved: Mapping[str, str], default: str | None) -> dict[Role, str]:
    """Return the prompt for each role, from those *saved* with a model and its *default*'s name."""
    named = {name.lower(): prompt for name, prompt in saved.items() if prompt}
    # In the hub client's cache, the model's name is two folders up.
    origin = folder.parent.parent if folder.parent.name == "snapshots" else folder
    if not named and _E5.search(origin.name):
        named = dict(_E5_PROMPTS)
    usual = (default or "").lower()

    def first(*names: str) -> str:
        return next((named[name] for name in names if name in named), "")

    return {
        "sentence": first(usual, "sts", "text-matching", "query"),
        "query": first("query", usual),
        "document": first("document", "passage", "corpus", usual),
    }
