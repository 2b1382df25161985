"""The command line. It only wraps the Python API."""
