"""Find where one text reworks another, and show why each pair matched."""

__version__ = "0.1.0"
