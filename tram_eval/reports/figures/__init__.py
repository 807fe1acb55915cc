"""Counts to typed results."""
