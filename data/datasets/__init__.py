"""Gold data for evaluation and training: judged pairs, and queries with their answers."""
