"""AMR parsers."""
