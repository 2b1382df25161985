"""The four tasks, each a function from a bench and systems to outcomes."""
