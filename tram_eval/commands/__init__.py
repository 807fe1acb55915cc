"""The commands, which `tram_eval.cli` joins."""
