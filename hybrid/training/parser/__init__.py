"""Training of the built-in AMR parser."""
