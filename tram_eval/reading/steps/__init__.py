"""What `runs.py` does to each batch of rows."""
