"""Finds a case under `calls` that cannot run, which is a *slip*, and warns of one that may mislead.

This is a program of its own, for the teacher's cases. It runs none of their code.
"""

import _ast as ast
import importlib
import importlib.util
import json
import sys
import sysconfig
import warnings
from ast import literal_eval

from .calls import CASE_FILE_NAME, parse_calls
from .names import IMPORTS, bound_names, module_reads, parse, walk

# Importing one of these does something, such as opening a web page.
PRANK_MODULES = {"antigravity", "this", "__main__"}


class Slip(Exception):
    """A mistake in a case. Its arguments are the line and the explanation."""


def vet_cases() -> None:
    """Reads the cases as JSON, and prints the first slip and the first warning of each kind.

    Each has the case's index, the line and the explanation.
    """
    warnings.simplefilter("ignore")
    cases, own_modules, solution = json.load(sys.stdin)
    student_names = set(own_modules) | names_defined_in(solution)
    found_warnings: dict[str, list[object]] = {}
    for index, (text, answer) in enumerate(cases):
        try:
            calls = vet_case(text, own_modules)
        except Slip as slip:
            json.dump([[index, *slip.args], []], sys.stdout)
            return
        if warning := find_unimported_module(calls, student_names):
            found_warnings.setdefault("import", [index, *warning])
        if warning := find_reordered_dictionary(calls, answer):
            found_warnings.setdefault("order", [index, *warning])
    json.dump([None, list(found_warnings.values())], sys.stdout)


def vet_case(text: str, own_modules: "list[str]") -> ast.Module:
    """`own_modules` are those that the teacher provides or asks for, whatever Python has of that name."""
    try:
        calls = parse_calls(text)
        compile(calls, CASE_FILE_NAME, "exec")
    except (SyntaxError, ValueError) as error:
        reason = getattr(error, "msg", error)
        raise Slip(getattr(error, "lineno", None) or 1, f"this is not Python ({reason})") from error

    lines = text.split("\n")
    has_prompts = text.lstrip().startswith(">>>")
    for statement in calls.body:
        if has_prompts and not lines[statement.lineno - 1].startswith(">>>") and is_literal(statement):
            raise Slip(statement.lineno, "this looks like an answer, which belongs in the case's answer file")

    for node in walk(calls):
        if isinstance(node, ast.ImportFrom) and node.module and node.module not in own_modules:
            module = standard_module(node.module)
            # A package may have modules that are not loaded yet.
            if module is None or hasattr(module, "__path__"):
                continue
            for alias in node.names:
                if alias.name != "*" and not hasattr(module, alias.name):
                    raise Slip(node.lineno, f"the module `{node.module}` has no `{alias.name}`")
    return calls


def names_defined_in(solution: str) -> "set[str]":
    """An import does not count, since a student need not import what the solution does."""
    try:
        statements = parse(solution, "solution").body
    except (SyntaxError, ValueError):
        return set()
    return {name for node in statements if not isinstance(node, IMPORTS) for name in bound_names(node)}


def find_unimported_module(calls: ast.Module, student_names: "set[str]") -> "tuple[int, str] | None":
    """This is no slip, since a student's variable may be named like a module, as in `calendar.month`."""
    bound = bound_names(calls)
    unbound = set() if "*" in bound else module_reads(calls) - bound - student_names
    for node in walk(calls):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in unbound:
            name = node.value.id
            module = standard_module(name)
            if module and node.attr in vars(module) and not node.attr.startswith("__"):
                advice = f"unless students are to define it, add the line `import {name}` to the case"
                return node.lineno, f"`{name}` is not imported; {advice}"
    return None


def find_reordered_dictionary(calls: ast.Module, answer: str) -> "tuple[int, str] | None":
    """Finds a dictionary in the calls that the answer has in another order, as when the task is to sort it."""
    answered = [value for line in answer.split("\n") for _, value in dictionaries_in_line(line)]
    for line, given in dictionaries_in(calls) if answered else []:
        if any(value == given and list(value) != list(given) for value in answered):
            return line, (
                "the answer is this dictionary in another order, but order is not compared, so returning it "
                "unchanged passes; if the order is the point, write the call as `list(f(d).items())`"
            )
    return None


def dictionaries_in_line(line: str) -> "list[tuple[int, dict[object, object]]]":
    try:
        return dictionaries_in(parse(line, "answer"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def dictionaries_in(code: ast.Module) -> "list[tuple[int, dict[object, object]]]":
    """The line and the value of each dictionary that is written out in full."""
    found = []
    for node in walk(code):
        if isinstance(node, ast.Dict):
            try:
                found.append((node.lineno, literal_eval(node)))
            except (ValueError, TypeError):
                continue
    return found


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
