"""What `start.py` does. It runs on Python 3.9 to 3.15, with the standard library alone."""
