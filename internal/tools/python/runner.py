"""Runs the code on standard input as __main__, unless it imports a blocked module.

The arguments are the mark that starts a refusal, the folder for figures, and the blocked modules.
Then come the folder that the code is a script of and its path there, which may be empty, and its own arguments.
"""

# flake8: noqa: E402
import sys

# The workspace joins the path only once the code has passed, so no file in it can stand in for these.
sys.path[:] = filter(None, sys.path)

import ast
import linecache
import os
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType, TracebackType

WORKSPACE = os.getcwd()
MARK, FIGURES, BLOCKED, FOLDER, SCRIPT, *ARGUMENTS = sys.argv[1:]
FILE_NAME = os.path.join(FOLDER, SCRIPT) or "<code>"
IMPORTS_FROM = [os.path.dirname(FILE_NAME), FOLDER] if SCRIPT else [WORKSPACE]


def imported_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.level == 0:
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Call):
        function = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        if function in ("__import__", "import_module"):
            names = node.args[:1] + [word.value for word in node.keywords if word.arg == "name"]
            yield from (str(name.value) for name in names if isinstance(name, ast.Constant))


def blocked_imports(tree: ast.AST) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        for name in imported_by(node):
            for module in BLOCKED.split():
                if f"{name}.".startswith(f"{module}."):
                    yield getattr(node, "lineno", 0), module


def save_figures(*_args: object, **_options: object) -> None:
    """Stands in for pyplot's show, which would need a display."""
    pyplot = sys.modules["matplotlib.pyplot"]
    count = 1
    for number in pyplot.get_fignums():
        os.makedirs(os.path.join(WORKSPACE, FIGURES), exist_ok=True)
        path = f"{FIGURES}/figure.png"
        while os.path.lexists(os.path.join(WORKSPACE, path)):
            count += 1
            path = f"{FIGURES}/figure-{count}.png"
        pyplot.figure(number).savefig(os.path.join(WORKSPACE, path), bbox_inches="tight")
        pyplot.close(number)
        print(f"[saved {path}]")


class PyplotLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["show"] = save_figures


class PyplotFinder:
    """Waits for the code to import pyplot, which takes a phone seconds."""

    def find_spec(self, name: str, path: "Sequence[str] | None", target: object = None) -> "ModuleSpec | None":
        spec = PathFinder.find_spec(name, path) if name == "matplotlib.pyplot" else None
        if spec and spec.origin:
            spec.loader = PyplotLoader(name, spec.origin)
        return spec


def without_runner(trace: "TracebackType | None") -> "TracebackType | None":
    kept = []
    while trace:
        if trace.tb_frame.f_globals is not globals():
            kept.append(trace)
        trace = trace.tb_next
    for entry in reversed(kept):
        entry.tb_next, trace = trace, entry
    return trace


def report(kind: type[BaseException], error: BaseException, trace: "TracebackType | None") -> None:
    sys.path[:] = (folder for folder in sys.path if folder not in IMPORTS_FROM)
    import traceback

    traceback.print_exception(kind, error, without_runner(trace))


def main() -> None:
    sys.excepthook = report
    with open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False) as source:
        lines = source.readlines()
    linecache.cache[FILE_NAME] = (0, None, [line.rstrip("\n") + "\n" for line in lines], FILE_NAME)
    tree = compile("".join(lines), FILE_NAME, "exec", ast.PyCF_ONLY_AST)
    if refused := min(blocked_imports(tree), default=None):
        # Without a line end, this is never shown as live output.
        print(MARK, *refused, end="", file=sys.stderr)
        sys.exit(1)

    del os.environ["PYTHONSAFEPATH"]
    sys.argv[:] = [FILE_NAME, *ARGUMENTS]
    sys.path[:0] = IMPORTS_FROM
    sys.meta_path.insert(0, PyplotFinder())
    module = sys.modules["__main__"] = ModuleType("__main__")
    if SCRIPT:
        module.__file__ = FILE_NAME
    exec(compile(tree, FILE_NAME, "exec"), vars(module))


main()
