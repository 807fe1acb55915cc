"""Other tools' records, flattened so that they read like a table."""
