"""Signals, their fusion, and search."""
