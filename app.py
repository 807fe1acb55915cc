"""The Space's entry point."""

from tram_eval.page import build, serve

demo = build()

if __name__ == "__main__":
    serve(demo)
