"""Results to lines and tables."""
