"""Records the uses and the links of every piece of the student's code."""

from __future__ import annotations

import ast
import io
import keyword
import tokenize

from members import Members
from modules import Modules, Outside, OwnModule, Target
from names import (
    BUILT_IN_NAMES,
    called_name,
    is_called,
    is_used_as_data,
    meaning_of_name,
)
from pieces import (
    CALLS,
    HIDING,
    MAY_CALL,
    NEEDS,
    ORDINARY,
    OUTSIDE,
    OWN,
    UNLIKELY,
    Piece,
)
from scopes import Binding, Context, Module, Scope, start_of

# With these a program can reach a name that its source does not spell.
HIDERS = {
    *("eval", "exec", "globals", "vars", "__import__", "__builtins__", "getattr", "sys.modules"),
    *("importlib.import_module", "operator.attrgetter", "operator.methodcaller", "runpy.run_path"),
}
HIDING_MEMBERS = {"__getattribute__", "__globals__", "__builtins__", "__subclasses__", "__self__"}


class Recorder:
    def __init__(self, modules: Modules, members: Members, called_names: set[str]) -> None:
        self.modules = modules
        self.members = members
        self.called_names = called_names
        # This piece may call any function that is kept or passed on. A call of a variable goes to it.
        self.any_function = modules.reading.add(ORDINARY)
        # Each global variable has a piece, which leads to the code that gives it its value.
        self.variables: dict[tuple[Module, str], Piece] = {}
        self.mentions: dict[Scope, list[ast.Name]] = {}

    def record(self, module: Module) -> None:
        for binding in module.bindings:
            self.record_binding(binding)
        for node, context in module.contexts.items():
            self.record_node(node, context)
        for token in tokenize.tokenize(io.BytesIO(module.source).readline):
            piece = module.pieces_by_line.get(token.start[0])
            if piece and token.type == tokenize.NAME and keyword.iskeyword(token.string):
                piece.use(token.string, token.start[0], OUTSIDE)

    def record_binding(self, binding: Binding) -> None:
        if isinstance(binding.node, ast.alias):
            self.record_import(binding, binding.node)
        elif binding.body:
            binding.piece.use(binding.name, start_of(binding.node)[0], OWN)
        if isinstance(binding.node, ast.ClassDef) and binding.body:
            has_outside_base = len(self.members.bases(binding)) < len(binding.node.bases)
            for name, members in binding.body.bindings.items():
                if name.startswith("__") and name.endswith("__") or name in self.called_names:
                    binding.piece.link(members[-1].piece, NEEDS)
                elif has_outside_base:
                    binding.piece.link(members[-1].piece, MAY_CALL)

    def record_import(self, binding: Binding, alias: ast.alias) -> None:
        statement = binding.context.parent
        line = start_of(alias)[0] or start_of(statement)[0]
        source = self.modules.source_of(statement, alias, binding.piece.file)
        if isinstance(source, OwnModule):
            binding.piece.use(source.path.split("/")[-1], line, OWN)
        else:
            parts = source.name.split(".")
            for index, part in enumerate(parts):
                binding.piece.use(part, line, OUTSIDE, parts[:index][-1:])
        if isinstance(statement, ast.ImportFrom):
            for target in self.modules.member(source, alias.name):
                if isinstance(target, Outside):
                    use_outside(binding.piece, target, line)

    def record_node(self, node: ast.AST, context: Context) -> None:
        piece, line = context.piece, start_of(node)[0]
        if isinstance(node, (ast.For, ast.AsyncFor, ast.While)):
            piece.use("@loop", line, OUTSIDE)
        elif isinstance(node, ast.comprehension):
            piece.use("@loop", node.target.lineno, OUTSIDE)
            # Before Python 3.12, the keywords inside an f-string are no tokens.
            piece.use("for", node.target.lineno, OUTSIDE)
        elif isinstance(node, ast.Global):
            piece.use("@global", line, OUTSIDE)
        elif type(node).__name__ == "Match":
            piece.use("match", line, OUTSIDE)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            self.record_name(node, context)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            self.record_member(node, node.value, node.attr)
            self.record_special_call(node, context)
        elif isinstance(node, ast.Attribute):
            for setter in self.members.setters.get(node.attr, []):
                piece.link(setter.piece, MAY_CALL, line)
        elif isinstance(node, ast.Call) and called_name(node) == "getattr" and len(node.args) > 1:
            name = node.args[1]
            if isinstance(name, ast.Constant):
                self.record_member(node, node.args[0], str(name.value))
        elif isinstance(node, ast.Call) and not isinstance(node.func, (ast.Name, ast.Attribute, ast.Lambda)):
            piece.link(self.any_function, MAY_CALL, line)

    def record_name(self, node: ast.Name, context: Context) -> None:
        targets = self.members.targets(node)
        meaning = meaning_of_name(node, context, targets)
        outside = [target for target in targets if isinstance(target, Outside)]
        for target in outside:
            use_outside(context.piece, target, node.lineno, meaning)
        if not outside:
            context.piece.use(node.id, node.lineno, meaning)
        if outside == targets and node.id not in BUILT_IN_NAMES:
            for star in context.module.scope.bindings.get("*", []):
                context.piece.link(star.piece, MAY_CALL)
        self.record_targets(node, context, targets)
        self.record_special_call(node, context)

        # A function with no name calls itself by `self(self, n - 1)`, if it is ever given itself.
        for binding in [target for target in targets if isinstance(target, Binding)]:
            if isinstance(binding.node, ast.arg) and places_in_own_call(node, context):
                kind = CALLS if self.is_given_own_function(binding) else MAY_CALL
                context.piece.link(context.piece, kind, node.lineno)

    def mentions_of_function(self, parameter: Binding) -> list[ast.Name]:
        """Each name in the program that stands for the function that has this parameter."""
        scope = parameter.context.scope
        if scope not in self.mentions:
            names = {binding.name for binding in parameter.context.module.bindings if binding.body is scope}
            namesakes = [node for node in self.members.contexts if isinstance(node, ast.Name) and node.id in names]
            self.mentions[scope] = [
                node
                for node in namesakes
                if any(isinstance(target, Binding) and target.body is scope for target in self.members.targets(node))
            ]
        return self.mentions[scope]

    def is_given_own_function(self, parameter: Binding) -> bool:
        place = place_of(parameter)
        mentions = self.mentions_of_function(parameter)
        return any(place in places_in_own_call(node, self.members.contexts[node]) for node in mentions)

    def record_special_call(self, node: ast.Name | ast.Attribute, context: Context) -> None:
        """The `str(self.next)` in a `__str__` calls that method again without naming it."""
        function = context.scope
        while function.parent and not hasattr(function.node, "name"):
            function = function.parent
        name = getattr(function.node, "name", "")
        is_special = name.startswith("__") and name.endswith("__") and name != "__init__"
        if not is_special or not is_operand(context.parent):
            return
        if isinstance(node, ast.Attribute) and self.members.may_hold_own_object(node.attr):
            context.piece.link(context.piece, MAY_CALL, node.lineno)
        else:
            # Nothing shows that the operand is of this class, and nothing rules it out.
            context.piece.use("@recursion", node.lineno, UNLIKELY)

    def record_member(self, node: ast.expr, owner: ast.expr, name: str) -> None:
        context = self.members.contexts[node]
        line = node.end_lineno or node.lineno
        member = self.members.member(node, owner, name)
        outside = [target for target in member.sure_targets if isinstance(target, Outside)]
        qualifiers = [getattr(owner, "id", None) or getattr(owner, "attr", "?")]
        qualifiers += [part for target in outside for part in target.name.split(".")[-2:-1]]
        context.piece.use(name, line, member.meaning, qualifiers)
        if name in HIDING_MEMBERS or (name == "__dict__" and member.sure_targets):
            context.piece.use(name, line, HIDING)

        self.record_targets(node, context, member.sure_targets)
        for method in member.possible_methods:
            context.piece.link(method.piece, MAY_CALL, line)
        if is_called(node, context) and name in self.members.field_values:
            context.piece.link(self.any_function, MAY_CALL, line)

    def record_targets(self, node: ast.expr, context: Context, targets: list[Target]) -> None:
        piece, line = context.piece, node.lineno
        bindings = [target for target in targets if isinstance(target, Binding)]
        definitions = without_replaced([binding for binding in bindings if binding.body], context)
        for definition in definitions:
            self.link_definition(node, context, definition, is_sure=len(definitions) == 1)
        for binding in bindings:
            if binding.is_import():
                piece.link(binding.piece, NEEDS)
            elif binding.is_variable():
                self.link_variable(node, context, binding)
                for callee in self.callees_in(binding) if is_called(node, context) else []:
                    piece.link(callee, MAY_CALL, line)
        for target in targets:
            if isinstance(target, Outside) and hides(target, node, context):
                piece.use(target.name.split(".")[-1], line, HIDING)

    def callees_in(self, variable: Binding) -> list[Piece]:
        """The student's code that a call of a variable may run."""
        if self.members.holds_library_function(variable):
            return []
        # The parameter of a function that is only ever a decorator holds what that decorates.
        if isinstance(variable.node, ast.arg) and place_of(variable) == 0:
            mentions = self.mentions_of_function(variable)
            bindings = variable.context.module.bindings
            decorated = [binding for binding in bindings if set(binding.decorators()) & set(mentions)]
            if mentions and len(decorated) == len(mentions):
                return [binding.piece for binding in decorated]
        return [self.any_function]

    def link_definition(self, node: ast.expr, context: Context, definition: Binding, *, is_sure: bool) -> None:
        piece, line = context.piece, node.lineno
        is_call = is_called(node, context)
        kind = CALLS if is_call and is_sure else MAY_CALL
        piece.link(definition.piece, NEEDS if is_sure else MAY_CALL)
        if definition.is_class():
            for constructor in self.members.look_up([definition], "__init__") if is_call else []:
                piece.link(constructor.piece, kind, line)
        elif is_call:
            piece.link(definition.piece, kind, line)
        elif node in getattr(context.parent, "decorator_list", []):
            # A decorator runs once, and is no call that the decorated function makes.
            return
        elif not isinstance(context.parent, ast.Attribute) and not is_used_as_data(context):
            # A function that is passed on may be called by whatever gets it. A property is called at once.
            piece.link(definition.piece, MAY_CALL, line)
            self.any_function.link(definition.piece, MAY_CALL)
        elif definition.decorators() and isinstance(node, ast.Attribute):
            piece.link(definition.piece, MAY_CALL, line)

    def link_variable(self, node: ast.expr, context: Context, binding: Binding) -> None:
        module = binding.context.module
        if binding not in module.scope.bindings.get(binding.name, []):
            return
        variable = self.variable_piece(binding)
        context.piece.link(variable, NEEDS)
        # The statement `TABLE.append(1)` gives the variable a part of its value, and `fill(TABLE)` may.
        parent = context.parent
        while isinstance(parent, ast.Subscript) and isinstance(parent.ctx, ast.Load):
            parent = self.members.contexts[parent].parent
        user = self.members.contexts[parent].parent if parent in self.members.contexts else None
        is_stored_in = isinstance(getattr(parent, "ctx", None), ast.Store)
        is_method_statement = isinstance(parent, ast.Attribute) and getattr(context.statement, "value", None) is user
        if is_stored_in or (is_method_statement and isinstance(context.statement, ast.Expr)):
            variable.link(context.piece, MAY_CALL if context.scope.is_in_function() else NEEDS)
        elif isinstance(user, ast.Expr) and not is_used_as_data(context) and not context.scope.is_in_function():
            variable.link(context.piece, MAY_CALL)

    def variable_piece(self, binding: Binding) -> Piece:
        module = binding.context.module
        key = (module, binding.name)
        if key not in self.variables:
            self.variables[key] = self.modules.reading.add(ORDINARY)
            for setter in module.scope.bindings[binding.name]:
                kind = MAY_CALL if setter.context.scope.is_in_function() else NEEDS
                self.variables[key].link(setter.piece, kind)
        return self.variables[key]


def use_outside(piece: Piece, target: Outside, line: int, meaning: str = OUTSIDE) -> None:
    parts = target.name.split(".")
    piece.use(parts[-1], line, meaning, parts[-2:-1])


def without_replaced(definitions: list[Binding], context: Context | None) -> list[Binding]:
    """Leaves out a function that is defined again before anything could have called it."""
    if len(definitions) < 2:
        return definitions
    last = definitions[-1]
    block = last.context.block
    if any(definition.context.block != block for definition in definitions):
        return definitions
    between = block[block.index(definitions[0].context.statement) : block.index(last.context.statement)]
    statements = [statement for statement in between if not isinstance(statement, (ast.FunctionDef, ast.ClassDef))]
    may_have_run = any(isinstance(node, ast.Call) for statement in statements for node in ast.walk(statement))
    return definitions if may_have_run and context and context.module.is_main else [last]


def place_of(parameter: Binding) -> int:
    """How many parameters come before this one."""
    bindings = [binding for bindings in parameter.context.scope.bindings.values() for binding in bindings]
    return [binding for binding in bindings if isinstance(binding.node, ast.arg)].index(parameter)


def places_in_own_call(node: ast.Name, context: Context) -> list[int]:
    """Where a name that is called stands among its own arguments. That is at 0 in `f(f, 2)`."""
    call = context.parent
    arguments = call.args if isinstance(call, ast.Call) and call.func is node else []
    return [place for place, argument in enumerate(arguments) if getattr(argument, "id", "") == node.id]


def is_operand(parent: ast.AST) -> bool:
    if isinstance(parent, ast.Compare):
        return not isinstance(parent.ops[0], (ast.Is, ast.IsNot))
    operations = (ast.Call, ast.FormattedValue, ast.BinOp, ast.Subscript, ast.For, ast.comprehension, ast.YieldFrom)
    return isinstance(parent, operations)


def hides(target: Outside, node: ast.expr, context: Context) -> bool:
    name = target.name[len("builtins.") :] if target.name.startswith("builtins.") else target.name
    if name not in HIDERS:
        return False
    call = context.parent
    if not isinstance(call, ast.Call) or call.func is not node or not call.args:
        return True
    if name == "getattr":
        return not isinstance(call.args[-1] if len(call.args) < 2 else call.args[1], ast.Constant)
    # The text of `eval(input())` is the teacher's.
    return not (name == "eval" and isinstance(call.args[0], ast.Call) and called_name(call.args[0]) == "input")
