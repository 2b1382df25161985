"""Measures of agreement with gold data, and paired tests of their differences."""
