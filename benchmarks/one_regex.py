"""A run's accuracy under the usual one-line regex, and under robust."""

import argparse
from pathlib import Path

import tram_eval

USUAL = r"answer is \(?([A-J])\)?"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    rows = tram_eval.rows(parser.parse_args().run, skip_invalid=True)
    by_regex = rows["response"].str.extract(USUAL, expand=False)
    print(f"{len(rows):,} responses")
    print(f"{USUAL}: {(by_regex == rows['reference']).mean():.1%}")
    print(f"robust: {(rows['verdict'] == 'right').mean():.1%}")


if __name__ == "__main__":
    main()
