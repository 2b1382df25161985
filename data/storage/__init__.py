"""The analysis cache and the index on disk."""
