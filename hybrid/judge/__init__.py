"""Stage 5: from scored pairs to context, chance, passages and verdicts."""
