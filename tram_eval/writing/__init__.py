"""Files and text on their way out."""
