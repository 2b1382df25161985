"""The signals that the ranker fuses."""
