"""From counts to results, then blocks, then text. Results know nothing of renderers."""
