"""Works out what each statement at the top level of a module can do, without running it.

A *routine* is a function or a class that the module defines there. To *change* a name is to alter
its object in place, as `table.append(1)` does. A statement *talks* if it prints, asks, asserts,
waits or exits.
"""

import _ast as ast
import builtins

from .names import (
    COMPREHENSIONS,
    IMPORTS,
    bound_names,
    callee_name,
    declared_globals,
    is_function,
    module_reads,
    parameter_names,
    root_name,
    walk,
)

BUILT_IN_NAMES = frozenset(vars(builtins))
TALKING_FUNCTIONS = {"print", "pprint", "input", "sleep", "exit", "quit", "_exit"}
# Of the built-in functions, only these can change anything.
CHANGING_BUILT_INS = {"exec", "globals", "locals", "vars", "setattr", "delattr", "next", "open"}


def is_talk(node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        stream = node.func.value
        if isinstance(stream, ast.Attribute) and stream.attr in ("stdout", "stderr"):
            return True
    return isinstance(node, (ast.Assert, ast.Raise)) or callee_name(node) in TALKING_FUNCTIONS


def is_routine(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return is_function(statement.value) and isinstance(statement.targets[0], ast.Name)
    return is_function(statement) or isinstance(statement, ast.ClassDef)


def is_bare_constant(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def is_plain(statement: ast.stmt) -> bool:
    """Tells whether a statement only defines, imports, or assigns a value that needs no call."""
    if is_routine(statement) or is_bare_constant(statement) or isinstance(statement, IMPORTS):
        return True
    return isinstance(statement, (ast.Assign, ast.AnnAssign)) and not any(
        isinstance(node, (ast.Call, *COMPREHENSIONS)) for node in walk(statement, is_function)
    )


def argument_roots(call: ast.Call) -> "set[str]":
    return {root_name(value) for value in call.args + [keyword.value for keyword in call.keywords]}


def find_aliases(nodes: "list[ast.AST]") -> "dict[str, set[str]]":
    """Maps each name to the names whose objects it may lead into, as `for row in table` does."""
    aliases: dict[str, set[str]] = {}
    for node in nodes:
        if isinstance(node, ast.Assign):
            targets, sources = node.targets, {root_name(node.value)}
        elif isinstance(node, ast.withitem) and node.optional_vars:
            targets, sources = [node.optional_vars], {root_name(node.context_expr)}
        elif isinstance(node, (ast.For, ast.comprehension)):
            targets, sources = [node.target], module_reads(node.iter)
        else:
            continue
        for target in targets:
            for name in bound_names(target):
                aliases.setdefault(name, set()).update(sources)
    return aliases


def reachable(start: "set[str]", links: "dict[str, set[str]]") -> "set[str]":
    """The names in `start`, and all those to which their links lead."""
    found = list(start)
    for name in found:
        found += links.get(name, set()).difference(found)
    return set(found)


class Effects:
    """What one statement does when it runs. For a routine, it is what a call of it does."""

    def __init__(self, node: ast.stmt, routines: "set[str]", libraries: "set[str]") -> None:
        self.node = node
        self.is_routine = is_routine(node)
        self.is_plain = is_plain(node)
        self.binds = bound_names(node)
        self.reads = module_reads(node)
        # These names are read whenever a function that the statement makes is called.
        self.later_reads: set[str] = set()
        for function in filter(is_function, walk(node, is_function)):
            self.later_reads |= module_reads(function)

        # What a trial prints or asserts is no set-up, even if working it out changes something.
        self.nodes = walk(node, is_talk)
        self.talks = any(map(is_talk, self.nodes))
        self.changes: set[str] = set()
        # A method whose result is used, as in `rows.pop()`, may change its object or only read it.
        self.may_change: set[str] = set()
        self.given_to_routines: set[str] = set()
        for part in self.nodes:
            self.add_part(part, routines, libraries)

        self.changes_arguments = False
        if self.is_routine:
            self.keep_changes_to_module()
        else:
            for loop in self.nodes:
                if isinstance(loop, ast.For):
                    self.reads -= bound_names(loop.target) - module_reads(loop.iter)

    def add_part(self, part: ast.AST, routines: "set[str]", libraries: "set[str]") -> None:
        if isinstance(part, (ast.Attribute, ast.Subscript)) and not isinstance(part.ctx, ast.Load):
            self.changes.add(root_name(part))
        elif isinstance(part, ast.Call) and not is_talk(part):
            callee = root_name(part.func)
            if callee in routines:
                self.given_to_routines |= argument_roots(part)
            elif callee == "next":
                self.may_change |= argument_roots(part)
            elif isinstance(part.func, ast.Attribute) and callee not in libraries:
                self.may_change.add(callee)
        elif isinstance(part, ast.Expr) and isinstance(part.value, ast.Call):
            # A call whose result is thrown away is made for what it changes.
            call = part.value
            callee = root_name(call.func)
            is_own_call = isinstance(call.func, ast.Name) and callee in routines
            is_harmless = isinstance(call.func, ast.Name) and callee in BUILT_IN_NAMES
            if is_talk(call) or is_own_call:
                return
            if callee in libraries:
                self.changes |= {callee} | argument_roots(call)
            elif not is_harmless:
                self.changes.add(callee)

    def keep_changes_to_module(self) -> None:
        """Leaves out what a routine does to its own variables."""
        changed = reachable(self.changes, find_aliases(self.nodes))
        self.changes_arguments = not changed.isdisjoint(parameter_names(self.node) - {"self"})
        self.changes = changed & self.reads | declared_globals(self.node)
        if "cls" in changed:
            self.changes |= self.binds
