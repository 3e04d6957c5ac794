"""Works out whether a bare name, such as `sum`, is the student's own or comes from outside."""

from __future__ import annotations

import ast
import builtins

from modules import Modules, Outside, Target
from pieces import OUTSIDE, OWN, UNCLEAR
from scopes import COMPREHENSIONS, Binding, Context, start_of

BUILT_IN_NAMES = {*dir(builtins), "exit", "quit"}
LITERALS = (ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.JoinedStr, *COMPREHENSIONS)
# No function is of use in these, or as their result.
ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.Compare)
CONVERSIONS = {"print", "str", "repr", "format", "int", "float", "len", "round", "input"}
# These call the function that they get as `key`.
KEY_CALLERS = {"sorted", "sort", "min", "max", "nlargest", "nsmallest", "groupby"}


def targets_of_name(node: ast.Name, context: Context, modules: Modules) -> list[Target]:
    module = context.module
    scope = module.scope_that_binds(node)
    if scope is not module.scope:
        return [target for binding in scope.bindings[node.id] for target in modules.follow(binding)]
    targets = modules.global_targets(module, node.id)
    is_built_in = node.id in BUILT_IN_NAMES and meaning_beside_built_in(node, context) == OUTSIDE
    if targets and not is_built_in:
        return targets
    # The built-in `pow` is not `math.pow`, unless `from math import *` has replaced it.
    is_surely_built_in = node.id in BUILT_IN_NAMES and "*" not in module.scope.bindings
    return [Outside(f"builtins.{node.id}" if is_surely_built_in else node.id)]


def meaning_of_name(node: ast.Name, context: Context, targets: list[Target]) -> str:
    is_outside = any(isinstance(target, Outside) for target in targets)
    is_own = any(isinstance(target, Binding) and not target.is_import() for target in targets)
    if is_outside:
        return UNCLEAR if is_own else OUTSIDE
    is_global = context.module.scope_that_binds(node) is context.module.scope
    return meaning_beside_built_in(node, context) if is_global and node.id in BUILT_IN_NAMES else OWN


def meaning_beside_built_in(node: ast.Name, context: Context) -> str:
    """A global name hides the built-in of that name only from the moment at which it is set."""
    module = context.module
    bindings = module.scope.bindings.get(node.id, [])
    if not bindings:
        # Only a module that is imported with `*` can still have the name.
        return OWN if "*" in module.scope.bindings else OUTSIDE
    if not is_called(node, context) and is_used_as_data(context):
        return OWN
    if any(isinstance(other, ast.Name) and is_deleted(other, node.id) for other in module.contexts):
        return UNCLEAR

    if context.scope.is_in_function():
        sure = [binding for binding in bindings if binding.context.block == module.tree.body]
        # A function may run before a variable is set, as in `sum = total(xs)`.
        if any(not binding.is_variable() or not is_called(node, context) for binding in sure):
            return OWN
    else:
        position = start_of(node)
        if any(binding.surely_holds_at(position) for binding in bindings):
            return OWN
        may_be_set = any(
            binding.holds_from() <= position or binding.context.scope.is_in_function() for binding in bindings
        )
        if not may_be_set and (is_called(node, context) or not is_in_loop(context)):
            return OUTSIDE

    if all(is_data(binding.value) for binding in bindings):
        return OUTSIDE if is_called(node, context) else OWN
    return UNCLEAR


def is_called(node: ast.expr, context: Context) -> bool:
    """Whether an expression is called, or is given to a built-in that calls it."""
    parent = context.parent
    if isinstance(parent, ast.keyword):
        call = context.module.contexts[parent].parent
        return parent.arg == "key" and calls_library(call, KEY_CALLERS, context)
    if not isinstance(parent, ast.Call):
        return False
    is_mapped = parent.args[:1] == [node] and calls_library(parent, {"map", "filter"}, context)
    return parent.func is node or is_mapped


def calls_library(call: ast.AST, names: set[str], context: Context) -> bool:
    """Whether a call is of one of these names, and the file has no function of its own that is so named."""
    if not isinstance(call, ast.Call) or called_name(call) not in names:
        return False
    return all(binding.is_variable() for binding in context.module.bindings if binding.name == called_name(call))


def called_name(call: ast.Call) -> str:
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


def is_used_as_data(context: Context) -> bool:
    parent = context.parent
    if isinstance(parent, ast.Call):
        return called_name(parent) in CONVERSIONS
    return isinstance(parent, (*ARITHMETIC, ast.AugAssign, ast.FormattedValue, ast.If, ast.While))


def is_data(value: ast.expr | None) -> bool:
    """Whether a value is certainly no function."""
    if isinstance(value, ast.Call):
        return called_name(value) in CONVERSIONS
    return isinstance(value, (*LITERALS, *ARITHMETIC))


def is_deleted(node: ast.Name, name: str) -> bool:
    return node.id == name and isinstance(node.ctx, ast.Del)


def is_in_loop(context: Context) -> bool:
    while context.parent in context.module.contexts:
        if isinstance(context.parent, (ast.For, ast.While)):
            return True
        context = context.module.contexts[context.parent]
    return False
