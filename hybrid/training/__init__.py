"""All fitting: each part of a model bundle, and a ranker on a user's data."""
