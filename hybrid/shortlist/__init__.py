"""Cheap searches of a whole collection, which choose the pairs worth scoring."""
