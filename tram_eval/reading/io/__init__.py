"""Bytes and text, within limits."""
