"""Hand rows to a person, and take back their corrections."""
