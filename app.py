"""The Space's entry point."""

from tram_eval.page import serve

if __name__ == "__main__":
    serve()
