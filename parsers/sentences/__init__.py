"""Split a document into units of matching, by rule."""
