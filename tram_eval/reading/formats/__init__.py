"""Files to raw records."""
