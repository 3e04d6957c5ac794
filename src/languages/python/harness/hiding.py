"""Keeps a trial's variable, such as `sum = add(1, 2)`, from hiding a function of the same name."""

import _ast as ast

from .effects import BUILT_IN_NAMES
from .names import callee_name, is_function, module_reads, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For each of these functions, the position of the argument that is a function or a class.
POSITION_OF_CALLABLE = {"map": 0, "filter": 0, "reduce": 0, "defaultdict": 0, "isinstance": 1}


def names_used_as_functions(tree: ast.Module) -> "set[str]":
    """The module's names that its functions call, or pass where a function or a class is due."""
    names = set()
    for function in filter(is_function, walk(tree, is_function)):
        used = {getattr(node, "id", "") for part in walk(function) for node in callable_parts(part)}
        names |= used & module_reads(function)
    return names


def callable_parts(node: ast.AST) -> "list[ast.expr]":
    if isinstance(node, ast.Compare):
        sides = [node.left, *node.comparators]
        return members(sides) if any(callee_name(side) == "type" for side in sides) else []
    if not isinstance(node, ast.Call):
        return []
    parts = [node.func] + [keyword.value for keyword in node.keywords if keyword.arg == "key"]
    position = POSITION_OF_CALLABLE.get(callee_name(node))
    if position is not None:
        parts += members(node.args[position : position + 1])
    return parts


def members(values: "list[ast.expr]") -> "list[ast.expr]":
    """Replaces each tuple or list, such as `(int, float)`, by what it holds."""
    return [member for value in values for member in getattr(value, "elts", [value])]


def restore_functions(
    namespace: "dict[str, Any]", routines: "dict[str, Any]", tree: ast.Module, tested: "set[str]"
) -> None:
    """Removes each variable that hides a function which is still to be called.

    `routines` has what each `def` and `class` of the module made.
    """
    hiding_names = {name for name in BUILT_IN_NAMES.union(routines) & set(namespace) if not callable(namespace[name])}
    for name in hiding_names & (names_used_as_functions(tree) | tested.intersection(routines)):
        if name in routines:
            namespace[name] = routines[name]
        else:
            del namespace[name]
