"""From files to checked rows: `files`, then `formats`, then `logs` and `columns`, then `runs`."""
