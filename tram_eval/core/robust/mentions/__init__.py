"""Where an option is named: by its label, its position or its text."""
