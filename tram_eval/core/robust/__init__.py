"""The robust extractor."""
