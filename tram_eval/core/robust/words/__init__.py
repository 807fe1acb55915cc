"""The role of each word, in each language."""
