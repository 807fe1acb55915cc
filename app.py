"""The Space's entry point."""

from tram_eval.page import launch

if __name__ == "__main__":
    launch()
