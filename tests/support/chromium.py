"""Start the Chromium named by QUASIPHRASE_CHROMIUM, or else the one on the PATH."""

import os
import shutil

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")


def launch(playwright):
    path = os.environ.get("QUASIPHRASE_CHROMIUM") or next(
        filter(None, map(shutil.which, NAMES)), None
    )
    if path is None:
        raise RuntimeError("Install Chromium, or set QUASIPHRASE_CHROMIUM to its path.")
    return playwright.chromium.launch(
        executable_path=path, args=[f"--disable-{feature}" for feature in QUIET]
    )
