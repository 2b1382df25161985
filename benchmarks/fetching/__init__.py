"""What fetch.py downloads, and how it is converted."""
