"""The sentence representations that the study bench compares with the ranker."""
