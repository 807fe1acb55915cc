"""The version, which rises whenever the robust extractor changes an answer."""

__version__ = "0.3.0"
