"""What counts as a commitment, and where one is looked for."""
