"""TRAM itself: its tasks, its files and prompts for them."""
