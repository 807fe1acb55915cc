"""Write tram_eval/__init__.pyi, so that editors and type checkers see the flags as keywords."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from tram_eval.api import FLAGS_OF

STUB = Path(__file__).resolve().parent.parent / "tram_eval/__init__.pyi"
HEAD = """\
# This file is generated from the flags in settings.py. Run: python tools/signatures.py

from collections.abc import Iterable, Sequence

import pandas

from tram_eval.api import File, PrintedDiagnosis, Run, Table
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.training import reward

__all__ = ["compare", "diagnose", "reward", "rows", "score"]
"""


def spelled(annotation: Any) -> str:
    return getattr(annotation, "__name__", str(annotation))


def signature(function: Callable[..., Any], flags: Any) -> Iterator[str]:
    yield f"def {function.__name__}("
    yield "    *runs: Run,"
    for flag in fields(flags):
        declared, about = get_args(flag.type)
        default = repr(flag.default).replace("'", '"')
        yield f"    {flag.name}: {about.in_python or spelled(declared)} = {default},"
    yield f") -> {spelled(inspect.signature(function).return_annotation)}:"
    yield f'    """{function.__doc__}"""'


def stub() -> str:
    functions = ["\n".join(signature(function, flags)) for function, flags in FLAGS_OF.items()]
    return HEAD + "".join(f"\n{function}\n" for function in functions)


if __name__ == "__main__":
    STUB.write_text(stub(), encoding="utf-8", newline="\n")
