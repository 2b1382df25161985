"""The command line with small chunks, hanging at the n-th so that a test can interrupt it there.

Usage: python -m stalling N ARGUMENTS...
"""

import itertools
import signal
import sys
import time

from quasiphrase.cli.app import main
from quasiphrase.parsers.analysis import analyser
from quasiphrase.parsers.analysis.models import Models

CHUNK = 8

if __name__ == "__main__":
    last, chunks, analyse = int(sys.argv.pop(1)), itertools.count(1), Models.analyse_chunks

    def analyse_or_hang(self, *given):
        for analyses in analyse(self, *given):
            if next(chunks) == last:
                print("hanging", flush=True)
                time.sleep(3600)
            yield analyses

    Models.analyse_chunks = analyse_or_hang
    analyser.CHUNK_SENTENCES = CHUNK
    # A shell's background jobs ignore Ctrl-C, and pass that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main()
