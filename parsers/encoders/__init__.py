"""Encoders that turn text into vectors."""
