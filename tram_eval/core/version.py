"""The version, which rises whenever an extractor changes an answer."""

__version__ = "0.6.0"
