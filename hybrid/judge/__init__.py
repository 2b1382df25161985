"""Stage 6: from scored pairs to context, chance, passages and verdicts."""
