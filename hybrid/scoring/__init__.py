"""Stage 4: the signals of a batch, and the ranker that sums their terms."""
