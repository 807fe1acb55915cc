"""Understand a file by looking down its columns, and seeing which follow which."""
