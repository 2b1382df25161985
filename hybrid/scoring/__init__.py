"""Stages 4 and 5: the signals of a batch, and the ranker that sums their terms."""
