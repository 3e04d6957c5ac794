"""Finds which of a module's names other code asks for. That is mostly the teacher's code."""

import _ast as ast

from .names import bound_names, module_reads, root_name, walk

# Code that uses one of these can reach a name without spelling it out.
LOOK_UP_NAMES = {"eval", "exec", "globals", "vars", "dir", "getattr", "getmembers", "__dict__"}


class Wishes:
    """The names that some files ask one module for."""

    def __init__(self) -> None:
        self.certain: set[str] = set()
        # These attributes might belong to the module, or to any other object.
        self.possible: set[str] = set()
        self.may_want_any = False

    def add(self, tree: ast.Module, shares_names: bool) -> None:
        """Adds the wishes of one file. It shares names if it runs among the module's own."""
        nodes = walk(tree)
        modules: set[str] = set()
        for node in nodes:
            if isinstance(node, ast.Import):
                modules |= bound_names(node)
            elif isinstance(node, ast.ImportFrom):
                self.certain.update(alias.name for alias in node.names if alias.name != "*")
                shares_names |= any(alias.name == "*" for alias in node.names)

        for node in nodes:
            if isinstance(node, ast.Attribute):
                is_of_module = isinstance(node.value, ast.Name) and root_name(node) in modules
                (self.certain if is_of_module else self.possible).add(node.attr)
        if shares_names:
            self.certain |= unbound_reads(tree)
        if not LOOK_UP_NAMES.isdisjoint(module_reads(tree) | self.certain | self.possible):
            self.may_want_any = True


def unbound_reads(tree: ast.Module) -> "set[str]":
    """The names that a file reads before it has bound them itself."""
    unbound: set[str] = set()
    bound: set[str] = set()
    for statement in tree.body:
        # An assignment such as `limit = limit + 1` reads the name first.
        if isinstance(statement, (ast.Assign, ast.AugAssign)):
            unbound |= module_reads(statement) - bound
        bound |= bound_names(statement)
        unbound |= module_reads(statement) - bound
    return unbound
