"""Which of its neighbours a Python file imports, read from its source without running it."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

_BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases")


def modules_used(start: Path, root: Path = PACKAGE.parent, top: str = "termwise") -> set[Path]:
    """Return `start`, and all files that it imports of termwise and of `top` under `root`.

    An empty `top` stands for every module under `root`.
    """
    used, pending = {start}, [start]
    while pending:
        path = pending.pop()
        of_termwise = imported_files(path, PACKAGE.parent, "termwise")
        imported = imported_files(path, root, top) | of_termwise
        pending.extend(imported - used)
        used |= imported
    return used


@cache
def imported_files(
    path: Path, root: Path = PACKAGE.parent, top: str = "termwise", in_blocks: bool = True
) -> set[Path]:
    """Return the files that `path` itself imports; without `in_blocks`, only at its top level."""
    files: set[Path] = set()
    statements = syntax_tree(path).body
    for statement in _with_nested(statements) if in_blocks else statements:
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            continue
        # A plain `import` has neither a module to import from nor leading dots.
        module = getattr(statement, "module", None)
        dots = getattr(statement, "level", 0)
        for alias in statement.names:
            parts = (*(module.split(".") if module else ()), *alias.name.split("."))
            if dots:
                files |= _files_along(path.parents[dots - 1], parts)
            elif top in ("", parts[0]):
                files |= _files_along(root, parts)
    return files


@cache
def syntax_tree(path: Path) -> ast.Module:
    """Return the parsed file. An invalid one is empty here, and fails on import."""
    try:
        return ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _with_nested(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements and all those inside them, except under `if TYPE_CHECKING`.

    `ast.walk` would also visit every expression, which takes several times as long.
    """
    for statement in statements:
        yield statement
        # What is imported only for annotations never runs.
        is_for_types = (
            isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING"
        )
        for block in ("orelse",) if is_for_types else _BLOCKS:
            if nested := getattr(statement, block, None):
                yield from _with_nested(nested)


@cache
def _files_along(base: Path, parts: tuple[str, ...]) -> set[Path]:
    """Return the modules and packages on a dotted path. Our own __init__ files hold no code."""
    if not parts:
        return set()
    stem = base.joinpath(*parts)
    candidates = [Path(f"{stem}.py")]
    if not stem.is_relative_to(PACKAGE):
        candidates.append(stem / "__init__.py")
    return _files_along(base, parts[:-1]) | {file for file in candidates if file.is_file()}
