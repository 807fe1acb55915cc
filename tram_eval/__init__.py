"""The tools round the TRAM Accuracy metric."""
