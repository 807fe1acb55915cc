"""Join the modules of tram_eval/core into tram_accuracy.py, which `evaluate.load` fetches alone."""

import argparse
import ast
import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path

PACKAGE = "tram_eval.core"
ENTRY = f"{PACKAGE}.metric"
OUTSIDE = {"datasets", "evaluate"}
HEAD = '''"""TRAM Accuracy: read which option a response chose, and score it.

This file is generated, because `evaluate.load` fetches one script alone. Its source is in
tram_eval/core: edit that, then run `python tools/bundle.py`.

The metric is the class TRAMAccuracy, at the end. Above it lies each module that it needs, under
the module's path.
"""'''


class BundleError(Exception):
    """The modules would not mean the same in one file."""


def bound_names(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif not isinstance(node, ast.AugAssign):
        targets = getattr(node, "targets", None) or [getattr(node, "target", ast.Pass())]
        for part in (part for target in targets for part in ast.walk(target)):
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                yield part.id


class Bundle:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.bodies: dict[str, str] = {}  # Each module comes after those that it imports.
        self.imports: set[str] = set()
        self.owners: dict[str, str] = {}

    def claim(self, name: str, owner: str) -> None:
        if (first := self.owners.setdefault(name, owner)) != owner:
            raise BundleError(f"{name} is defined twice: by {first} and by {owner}.")

    def add(self, module: str, importers: tuple[str, ...] = ()) -> None:
        if module in importers:
            raise BundleError(f"The imports form a circle: {' > '.join([*importers, module])}.")
        if module in self.bodies:
            return
        path = module.replace(".", "/")
        path += "/__init__.py" if (self.root / path).is_dir() else ".py"
        source = (self.root / path).read_text(encoding="utf-8")
        tree, lines = ast.parse(source), source.split("\n")
        about = ast.get_docstring(tree) or ""
        moved: list[ast.stmt] = tree.body[: bool(about)]
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                if node not in tree.body:
                    raise BundleError(f"{path}, line {node.lineno}: import at the top level.")
                self.add_import(node, (*importers, module))
                moved.append(node)
        for statement in tree.body:
            for name in bound_names(statement):
                self.claim(name, f"{path}, line {statement.lineno}")
        gone = {at for node in moved for at in range(node.lineno - 1, node.end_lineno or 0)}
        code = "\n".join(line for at, line in enumerate(lines) if at not in gone).strip()
        title = [f"# --- {path} ".ljust(100, "-"), *(f"# {line}" for line in about.split("\n"))]
        self.bodies[module] = "\n".join(map(str.rstrip, title)) + "\n\n" + code

    def add_import(self, node: ast.Import | ast.ImportFrom, importers: tuple[str, ...]) -> None:
        for alias in node.names:
            is_from = isinstance(node, ast.ImportFrom)
            module = "." * getattr(node, "level", 0) + (getattr(node, "module", None) or alias.name)
            # One to a line, because the loader misreads `import a, b`.
            line = f"from {module} import {alias.name}" if is_from else f"import {module}"
            is_plain = not alias.asname and alias.name != "*"
            allowed = sys.stdlib_module_names | (OUTSIDE if importers[-1] == ENTRY else set())
            if is_plain and is_from and module.startswith(f"{PACKAGE}."):
                self.add(module, importers)
            elif is_plain and module.partition(".")[0] in allowed:
                self.claim(alias.name, f"`{line}`")
                self.imports.add(line)
            else:
                raise BundleError(f"{importers[-1]} may not have `{ast.unparse(node)}`.")


def bundle(root: Path) -> str:
    modules = Bundle(root)
    modules.add(ENTRY)
    imports = "\n".join(sorted(modules.imports, key=lambda line: (line.startswith("from"), line)))
    code = "\n\n\n".join(modules.bodies.values())
    digest = hashlib.sha256(f"{imports}{code}".encode()).hexdigest()
    return (
        f"{HEAD}\n\n{imports}\n\n"
        "# evaluate's cache ignores what follows a hash sign, even in a string, but sees this.\n"
        f'_SOURCE_DIGEST = "{digest}"\n\n\n{code}\n'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail where the file is out of date")
    check, root = parser.parse_args().check, Path(__file__).resolve().parent.parent
    try:
        content = bundle(root).encode()
    except BundleError as error:
        sys.exit(str(error))
    target = root / "tram_accuracy.py"
    if not check:
        target.write_bytes(content)
    elif not target.exists() or target.read_bytes() != content:
        sys.exit("tram_accuracy.py is out of date. Run: python tools/bundle.py")


if __name__ == "__main__":
    main()
