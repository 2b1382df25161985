"""Words and dependency trees, from spaCy or from a file."""
