"""Describes the tests of a file for `pipeline/unit_tests/listing.rs`, and finds what they ask of students."""

import _ast as ast
import os
import sys

from .by_doctest import code_of_examples, find_doctests
from .found_test import FoundTest
from .names import callee_name, parse, read_source, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import PathFinder
else:
    from _frozen_importlib_external import PathFinder

IMPORTING_FUNCTIONS = ("import_module", "importorskip", "__import__")
SKIPPING_FUNCTIONS = ("skip", "skipTest", "xfail")


def describe_test(file: str, test: FoundTest) -> "dict[str, object]":
    import json

    visibility = test.marked("visibility")
    return {
        "file": file,
        "classes": test.classes,
        "function": test.name,
        "number": test.number,
        "selector": json.dumps([file, test.place()]),
        "title": test.title(),
        "source": test.source,
        "weight": None if test.marked("weight") is None else float(test.marked("weight")),
        "is_visible": None if visibility is None else visibility == "visible",
        # Gradescope gives no points for a column of its leaderboard.
        "is_disabled": test.is_disabled or bool(test.marked("leaderboard_column")) or skips_at_once(test),
    }


def skips_at_once(test: FoundTest) -> bool:
    """Tells whether the first statement of a test, after any docstring, is a call such as `pytest.skip()`."""
    import inspect
    import textwrap

    try:
        function = parse(textwrap.dedent(inspect.getsource(test.function)), "test").body[0]
    except (OSError, TypeError, SyntaxError):
        return False
    statements = getattr(function, "body", [])[bool(test.docstring) :]
    if not statements or not isinstance(statements[0], ast.Expr):
        return False
    call = statements[0].value
    owner = getattr(getattr(getattr(call, "func", None), "value", None), "id", "")
    return owner in ("self", "pytest") and callee_name(call) in SKIPPING_FUNCTIONS


def absent_modules(root: str, frameworks: "dict[str, str]", teacher_paths: "list[str]") -> "list[str]":
    """The modules that the teacher's files import, and that are neither installed nor among those files."""
    trees = [parse(read_source(path), path) for path in teacher_paths if path.endswith(".py")]
    for file, framework in frameworks.items():
        if framework == "doctest":
            trees += [code_of_examples(test.handle) for test in find_doctests(root, file)]
    nodes = [node for tree in trees for node in walk(tree)]
    folders = [*sys.path, root, *map(os.path.dirname, teacher_paths)]

    def is_absent(name: str) -> bool:
        package = name.partition(".")[0]
        is_loaded = package in sys.modules or package in sys.builtin_module_names
        return not is_loaded and not PathFinder.find_spec(package, folders)

    imported = {name for node in nodes for name in modules_imported_by(node)}
    if "pytest" in frameworks.values():
        imported.add("pytest")
    absent = set(filter(is_absent, imported))
    # Tests that import nothing of the student's may start the program, as in `python3 calc.py`.
    return sorted(absent or filter(is_absent, {name for node in nodes for name in modules_quoted_in(node)}))


def modules_imported_by(node: ast.AST) -> "list[str]":
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module]
    if isinstance(node, ast.Call) and callee_name(node) in IMPORTING_FUNCTIONS and node.args:
        name = getattr(node.args[0], "value", None)
        return [name] if isinstance(name, str) else []
    return []


def modules_quoted_in(node: ast.AST) -> "list[str]":
    text = node.value if isinstance(node, ast.Constant) else None
    if not isinstance(text, str) or "\n" in text:
        return []
    stems = [os.path.basename(word)[: -len(".py")] for word in text.split() if word.endswith(".py")]
    return [stem for stem in stems if stem.isidentifier()]
