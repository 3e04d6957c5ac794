"""Finds a case under `calls` that cannot run, whatever the student wrote.

This is a program of its own, for the teacher's cases. It runs none of their code.
"""

import _ast as ast
import importlib
import importlib.util
import json
import sys
import sysconfig
import warnings

from .calls import CASE_FILE_NAME, parse_calls
from .names import bound_names, module_reads, walk

# Importing one of these does something, such as opening a web page.
PRANK_MODULES = {"antigravity", "this", "__main__"}


class Slip(Exception):
    """A mistake in a case. Its arguments are the line and the explanation."""


def vet_cases() -> None:
    """Reads the cases as JSON, and prints the index, the line and the explanation of the first slip."""
    warnings.simplefilter("ignore")
    cases, own_modules = json.load(sys.stdin)
    for index, text in enumerate(cases):
        try:
            vet_case(text, own_modules)
        except Slip as slip:
            json.dump([index, *slip.args], sys.stdout)
            return
    print("null")


def vet_case(text: str, own_modules: "list[str]") -> None:
    """`own_modules` are those that the teacher provides or asks for, whatever Python has of that name."""
    try:
        calls = parse_calls(text)
        compile(calls, CASE_FILE_NAME, "exec")
    except (SyntaxError, ValueError) as error:
        reason = getattr(error, "msg", error)
        raise Slip(getattr(error, "lineno", None) or 1, f"this is not Python ({reason})") from error

    lines = text.split("\n")
    has_prompts = text.lstrip().startswith(">>>")
    bound: set[str] = set()
    for statement in calls.body:
        if has_prompts and not lines[statement.lineno - 1].startswith(">>>") and is_literal(statement):
            raise Slip(statement.lineno, "this looks like an answer, which belongs in the case's answer file")
        bound |= bound_names(statement)

    unbound = module_reads(calls) - bound - set(own_modules)
    for node in walk(calls):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            name = node.value.id
            # A student's variable may be named like a module, as in `queue.size()`.
            module = standard_module(name) if name in unbound and "*" not in bound else None
            if module and node.attr in vars(module) and not node.attr.startswith("__"):
                raise Slip(node.lineno, f"`{name}` is not imported, so the case needs the line `import {name}`")
        elif isinstance(node, ast.ImportFrom) and node.module and node.module not in own_modules:
            module = standard_module(node.module)
            # A package may have modules that are not loaded yet.
            if module is None or hasattr(module, "__path__"):
                continue
            for alias in node.names:
                if alias.name != "*" and not hasattr(module, alias.name):
                    raise Slip(node.lineno, f"the module `{node.module}` has no `{alias.name}`")


def is_literal(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and not module_reads(statement)


def standard_module(name: str) -> object:
    """The module of this name in Python's standard library, or `None`."""
    if name in PRANK_MODULES:
        return None
    try:
        spec = importlib.util.find_spec(name)
        origin = spec and spec.origin or ""
        is_standard = origin in ("built-in", "frozen") or origin.startswith(sysconfig.get_path("stdlib"))
        return importlib.import_module(name) if is_standard else None
    except ImportError:
        return None
