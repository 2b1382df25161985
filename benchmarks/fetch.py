"""Download the data that the benchmarks and train-model read, as docs/data.md lays it out.

    python benchmarks/fetch.py DATA [NAME]...

With no name, every set is fetched. A file that is already in DATA is left as it is.
"""

import argparse
import gzip
import hashlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import pooch
from fetching.catalogue import SETS, File

from quasiphrase.data.atomic import write_bytes

GITHUB = "https://raw.githubusercontent.com"


def make(file: File, mirror: str, downloads: str) -> bytes:
    """Return the file's content, unless it is not what the catalogue expects."""
    originals = [
        Path(pooch.retrieve(f"{mirror}/{quote(source)}", None, path=downloads)).read_bytes()
        for source in file.sources
    ]
    if file.convert is None:
        [content] = originals
    else:
        texts = [original.decode("utf-8-sig").replace("\r\n", "\n") for original in originals]
        records = list(file.convert(*texts))
        if len(records) != file.count:
            raise ValueError(f"{len(records)} records, where {file.count} were expected")
        content = "\n".join([file.header, *records]).strip("\n").encode() + b"\n"
    if file.sha256 and hashlib.sha256(content).hexdigest() != file.sha256:
        raise ValueError("the checksum is not that of the copy that was benchmarked")
    return gzip.compress(content, mtime=0) if file.path.endswith(".gz") else content


def fetch(files: Sequence[File], data: Path, mirror: str) -> list[str]:
    """Write the files that *data* lacks, and return a line for each that failed."""
    failures = []
    with TemporaryDirectory() as downloads:
        for file in files:
            outcome = "kept"
            if not os.path.lexists(data / file.path):
                try:
                    write_bytes(data / file.path, make(file, mirror, downloads))
                    outcome = "wrote"
                # An error of the network or disk, or an original in another format.
                except (OSError, ValueError, LookupError, TypeError, SyntaxError) as error:
                    failures.append(f"{file.path}: {type(error).__name__}: {error}")
                    outcome = "FAILED"
            print(outcome, file.path, flush=True)
    return failures


def main(words: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", help=", ".join(SETS))
    parser.add_argument("--mirror", default=GITHUB, help="serves OWNER/REPOSITORY/COMMIT/PATH")
    arguments = parser.parse_intermixed_args(words)
    if unknown := [name for name in arguments.names if name not in SETS]:
        parser.error(f"there is no set named {unknown[0]}; choose from {', '.join(SETS)}")
    if arguments.data.exists() and not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    pooch.get_logger().setLevel("WARNING")
    files = [file for name in dict.fromkeys(arguments.names or SETS) for file in SETS[name]]
    failures = fetch(files, arguments.data, arguments.mirror.rstrip("/"))
    print("docs/data.md gives each set's terms, and lists what cannot be fetched.", flush=True)
    if failures:
        sys.exit("\n  ".join(["These were not written; run again to retry them:", *failures]))


if __name__ == "__main__":
    main()
