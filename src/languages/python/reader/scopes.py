"""Divides one of the student's files into scopes and pieces, and lists the bindings in each scope.

A binding is one place that gives a name a value: a `def`, a `class`, an import, a parameter or an assignment.
Each function, class, imported name and top-level statement is a piece.
"""

from __future__ import annotations

import ast
from typing import NamedTuple, Sequence, Tuple

from pieces import ENTRY, NEEDS, ORDINARY, SPARE, Piece, Reading

Position = Tuple[int, int]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def start_of(node: ast.AST) -> Position:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def end_of(node: ast.AST) -> Position:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)


class Scope:
    def __init__(self, node: ast.AST, parent: Scope | None) -> None:
        self.node = node
        self.parent = parent
        self.bindings: dict[str, list[Binding]] = {}
        self.global_names: set[str] = set()
        self.nonlocal_names: set[str] = set()

    def is_in_function(self) -> bool:
        return isinstance(self.node, FUNCTIONS) or (self.parent is not None and self.parent.is_in_function())


class Context(NamedTuple):
    """Where a node stands. `block` holds the statement and its neighbours."""

    module: Module
    scope: Scope
    piece: Piece
    parent: ast.AST
    statement: ast.AST
    block: Sequence[ast.AST]


class Binding:
    def __init__(self, name: str, node: ast.AST, context: Context) -> None:
        self.name = name
        self.node = node
        self.context = context
        # A definition and an import have a piece of their own.
        self.piece = context.piece
        # This is the scope inside a function or a class.
        self.body: Scope | None = None
        # This is what a plain assignment gives the name.
        self.value: ast.expr | None = None

    def is_function(self) -> bool:
        return isinstance(self.node, FUNCTIONS)

    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    def is_import(self) -> bool:
        return isinstance(self.node, ast.alias)

    def is_variable(self) -> bool:
        return self.body is None and not self.is_import()

    def decorators(self) -> list[ast.expr]:
        return list(getattr(self.node, "decorator_list", []))

    def is_setter(self) -> bool:
        """Whether this is a part of a property that does not run when the property is read."""
        return any(getattr(decorator, "attr", "") in ("setter", "deleter") for decorator in self.decorators())

    def holds_from(self) -> Position:
        """The name has its value only after the right side of `sum = sum(xs)` has been worked out."""
        statement = self.context.statement
        if isinstance(statement, (ast.For, ast.AsyncFor)):
            return end_of(statement.iter)
        if isinstance(statement, (ast.Assign, ast.AugAssign, ast.AnnAssign)) and not isinstance(
            self.context.parent, ast.NamedExpr
        ):
            return end_of(statement)
        return end_of(self.context.parent if isinstance(self.context.parent, ast.NamedExpr) else self.node)

    def surely_holds_at(self, position: Position) -> bool:
        statement = self.context.statement
        is_loop = isinstance(statement, (ast.For, ast.AsyncFor))
        return self.holds_from() <= position <= end_of(statement if is_loop else self.context.block[-1])


class Module:
    """One file. It is `spare` if only its reached code counts, and `runs` if its statements are the program."""

    def __init__(self, file: str, reading: Reading, *, is_spare: bool, runs: bool, is_main: bool) -> None:
        self.file = file
        self.reading = reading
        self.is_main = is_main
        self.definition_role = SPARE if is_spare else ORDINARY
        self.import_role = SPARE if is_spare else ENTRY
        self.statement_role = ENTRY if runs and not is_spare else SPARE
        with open(file, "rb") as source:
            self.source = source.read()
        self.tree = ast.parse(self.source, file)
        self.scope = Scope(self.tree, None)
        self.contexts: dict[ast.AST, Context] = {}
        self.bindings: list[Binding] = []
        # This says which piece each line is in. A line that never runs is in none.
        self.pieces_by_line: dict[int, Piece | None] = {}
        for statement in self.tree.body:
            piece = reading.add(self.statement_role, file)
            self.claim_lines(statement, piece)
            self.walk(statement, Context(self, self.scope, piece, self.tree, statement, self.tree.body))

    def claim_lines(self, node: ast.AST, piece: Piece | None) -> None:
        for line in range(start_of(node)[0], end_of(node)[0] + 1):
            self.pieces_by_line[line] = piece

    def walk(self, node: ast.AST, context: Context) -> None:
        self.contexts[node] = context
        inside = context._replace(parent=node)
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            self.walk_definition(node, inside)
        elif isinstance(node, COMPREHENSIONS):
            self.walk_comprehension(node, node.generators[0], inside)
        elif isinstance(node, ast.If) and not self.is_main and is_main_guard(node.test):
            self.claim_lines(node, None)
            for statement in node.orelse:
                self.claim_lines(statement, context.piece)
            self.walk_all(node.orelse, inside)
        else:
            self.record_bindings(node, context)
            for _, children in ast.iter_fields(node):
                self.walk_all(children if isinstance(children, list) else [children], inside)

    def walk_all(self, nodes: Sequence[object], context: Context) -> None:
        block = [node for node in nodes if isinstance(node, ast.AST)]
        for node in block:
            self.walk(node, context._replace(statement=node, block=block) if isinstance(node, ast.stmt) else context)

    def walk_comprehension(self, node: ast.AST, first_loop: ast.comprehension, context: Context) -> None:
        # Only the first sequence is worked out in the enclosing scope.
        inside = context._replace(scope=Scope(node, context.scope))
        self.contexts[first_loop] = inside
        self.walk(first_loop.iter, context._replace(parent=first_loop))
        self.walk_all([first_loop.target, *first_loop.ifs], inside._replace(parent=first_loop))
        self.walk_all([child for child in ast.iter_child_nodes(node) if child is not first_loop], inside)

    def walk_definition(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef, context: Context
    ) -> None:
        body_scope = Scope(node, context.scope)
        name = name_of_lambda(self.contexts[node].parent) if isinstance(node, ast.Lambda) else node.name
        # A lambda with no name is a part of the code around it.
        if name:
            binding = self.bind(name, node, context)
            binding.body = body_scope
            is_trial = name == "main" and self.statement_role == SPARE
            binding.piece = self.reading.add(SPARE if is_trial else self.definition_role, self.file)
            self.claim_lines(node, binding.piece)
            if getattr(node, "decorator_list", None):
                # A decorator may keep the function, and call it later.
                context.piece.link(binding.piece, NEEDS)
            context = context._replace(piece=binding.piece)
        inside = context._replace(scope=body_scope)

        # Decorators, bases, default values and annotations are worked out in the enclosing scope.
        for field, children in ast.iter_fields(node):
            if field != "body":
                self.walk_all(children if isinstance(children, list) else [children], context)
        if not isinstance(node, ast.ClassDef):
            for parameter in ast.iter_child_nodes(node.args):
                if isinstance(parameter, ast.arg):
                    self.bind(parameter.arg, parameter, inside)
        self.walk_all(node.body if isinstance(node.body, list) else [node.body], inside)

    def record_bindings(self, node: ast.AST, context: Context) -> None:
        if isinstance(node, ast.Global):
            context.scope.global_names.update(node.names)
        elif isinstance(node, ast.Nonlocal):
            context.scope.nonlocal_names.update(node.names)
        elif isinstance(node, ast.alias):
            binding = self.bind(node.asname or node.name.split(".")[0], node, context)
            if context.scope is self.scope:
                binding.piece = self.reading.add(self.import_role, self.file)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            value = assigned_value(node, context.parent)
            if not (isinstance(value, ast.Lambda) and name_of_lambda(context.parent)):
                self.bind(node.id, node, context).value = value
        elif isinstance(node, ast.ExceptHandler) or type(node).__name__.startswith("Match"):
            name = getattr(node, "name", None) or getattr(node, "rest", None)
            if name:
                self.bind(name, node, context)

    def bind(self, name: str, node: ast.AST, context: Context) -> Binding:
        scope = context.scope
        while isinstance(context.parent, ast.NamedExpr) and isinstance(scope.node, COMPREHENSIONS) and scope.parent:
            scope = scope.parent
        if name in scope.global_names:
            scope = self.scope
        elif name in scope.nonlocal_names and scope.parent:
            scope = scope.parent
        binding = Binding(name, node, context)
        scope.bindings.setdefault(name, []).append(binding)
        self.bindings.append(binding)
        return binding

    def scope_that_binds(self, node: ast.Name) -> Scope:
        """Follows Python's rules of scope. A name that nothing binds ends up in the module's scope."""
        innermost = self.contexts[node].scope
        scope = innermost
        while scope.parent and node.id not in scope.global_names:
            bindings = scope.bindings.get(node.id, [])
            if isinstance(scope.node, ast.ClassDef):
                # Only the class's own statements see its names, and only those that have been set.
                bindings = [
                    binding for binding in bindings if scope is innermost and binding.holds_from() <= start_of(node)
                ]
            if bindings:
                return scope
            scope = scope.parent
        return self.scope


def assigned_value(target: ast.expr, parent: ast.AST) -> ast.expr | None:
    if isinstance(parent, (ast.Assign, ast.AnnAssign, ast.NamedExpr)):
        return parent.value
    # The result of `total += 1` is no more a function than any other sum is.
    if isinstance(parent, ast.AugAssign):
        return ast.BinOp(target, parent.op, parent.value)
    return None


def name_of_lambda(parent: ast.AST) -> str:
    if isinstance(parent, ast.Assign) and len(parent.targets) == 1 and isinstance(parent.targets[0], ast.Name):
        return parent.targets[0].id
    return ""


def is_main_guard(test: ast.expr) -> bool:
    """Whether a condition is false in every file but the one that the program starts in."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(is_main_guard(part) for part in test.values)
    if not isinstance(test, ast.Compare) or len(test.ops) != 1 or not isinstance(test.ops[0], (ast.Eq, ast.Is)):
        return False
    sides = [test.left, test.comparators[0]]
    has_name = any(isinstance(side, ast.Name) and side.id == "__name__" for side in sides)
    return has_name and any(isinstance(side, ast.Constant) and side.value == "__main__" for side in sides)
