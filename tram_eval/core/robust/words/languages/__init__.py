"""One table of words for each language, written for this project by a language model."""
