"""What a small network makes of the two sentences when it reads them together."""

from quasiphrase.hybrid.signals.signal import Signal

SECOND_READING = Signal(
    "second_reading",
    "distributional",
    "Meaning",
    "Read side by side",
    "A network trained on retellings and their look-alikes sets each word against the other's.",
    lambda batch: [batch.pairs.tools.read_again(row) for row in batch.rows],
)
