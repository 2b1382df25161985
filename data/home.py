"""Where downloads and the cache are kept."""

import os
from pathlib import Path

import platformdirs

HOME_VARIABLE = "QUASIPHRASE_HOME"


def home() -> Path:
    """Return the folder for downloads and the cache. It need not exist yet."""
    chosen = os.environ.get(HOME_VARIABLE)
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("quasiphrase", appauthor=False)
