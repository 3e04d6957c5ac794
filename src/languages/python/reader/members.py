"""Works out what the `sort` of `items.sort` stands for.

Python's objects have no declared class. So the class is known only where everything that is assigned to a variable or
a field shows it. Otherwise the member is the student's if no other object could have it, and is unclear if one could.
"""

from __future__ import annotations

import ast
import collections
import io
import re
from typing import NamedTuple

from modules import Modules, Outside, OwnModule, Target
from names import LITERALS, called_name, is_called, is_data, targets_of_name
from pieces import OUTSIDE, OWN, UNCLEAR
from scopes import Binding, Context, assigned_value

BUILT_IN_CLASSES = (list, dict, set, str, bytes, int, float, io.TextIOWrapper, re.Pattern, re.Match)
COLLECTIONS = (collections.deque, collections.Counter, collections.OrderedDict)
BUILT_IN_MEMBERS = {name for kind in (*BUILT_IN_CLASSES, *COLLECTIONS) for name in dir(kind)}
# A call of one of these gives an object of a built-in class.
MAKERS = {"list", "dict", "set", "tuple", "str", "sorted", "input", "open", "deque", "defaultdict", "split"}
# A call of one of these makes fields, whose names are its keywords or are in its strings.
FIELD_MAKERS = {
    *("namedtuple", "NamedTuple", "SimpleNamespace", "Namespace", "make_dataclass", "Enum", "IntEnum"),
    *("setattr", "add_argument"),
}
# These modules hand out no objects but those of the classes above.
PLAIN_MODULES = {
    *("__future__", "abc", "bisect", "builtins", "collections", "copy", "dataclasses", "functools", "heapq"),
    *("itertools", "math", "operator", "re", "string", "sys", "typing"),
}
# This stands for any class that is not the student's.
OUTSIDE_CLASS = Outside("")


class Member(NamedTuple):
    meaning: str
    sure_targets: list[Target]
    possible_methods: list[Binding]


class Members:
    def __init__(self, modules: Modules, teachers_functions: set[str]) -> None:
        self.modules = modules
        self.teachers_functions = teachers_functions
        self.contexts: dict[ast.AST, Context] = {}
        self.classes: dict[ast.AST, Binding] = {}
        self.methods: dict[str, list[Binding]] = {}
        self.setters: dict[str, list[Binding]] = {}
        self.field_values: dict[str, list[ast.expr | None]] = {}
        self.has_library_objects = False
        for module in modules.by_file.values():
            self.contexts.update(module.contexts)
            for binding in module.bindings:
                self.add_binding(binding)
        for node, context in self.contexts.items():
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                self.field_values.setdefault(node.attr, []).append(assigned_value(node, context.parent))
            elif isinstance(node, ast.Call) and self.makes_fields(node):
                for name in self.field_names_in(node):
                    self.field_values.setdefault(name, []).append(None)

    def makes_fields(self, call: ast.Call) -> bool:
        imported_names = [target.name for target in self.targets(call.func) if isinstance(target, Outside)]
        return any(name.split(".")[-1] in FIELD_MAKERS for name in [called_name(call), *imported_names])

    def field_names_in(self, call: ast.Call) -> list[str]:
        """The keywords and the words of strings in a call, and in the values of the variables that it mentions."""
        variables = [node for node in ast.walk(call) if isinstance(node, ast.Name)]
        targets = [target for variable in variables for target in self.targets(variable)]
        values = [target.value for target in targets if isinstance(target, Binding) and target.value]
        names: list[str] = []
        for node in (node for tree in [call, *values] for node in ast.walk(tree)):
            if isinstance(node, ast.keyword) and node.arg:
                names.append(node.arg)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                names += re.findall(r"\w+", node.value)
        return names

    def add_binding(self, binding: Binding) -> None:
        if binding.is_class():
            self.classes[binding.node] = binding
        if isinstance(binding.context.scope.node, ast.ClassDef):
            if binding.is_variable():
                self.field_values.setdefault(binding.name, []).append(binding.value)
            elif binding.is_setter():
                self.setters.setdefault(binding.name, []).append(binding)
            else:
                self.methods.setdefault(binding.name, []).append(binding)
        for target in self.modules.follow(binding):
            if isinstance(target, Outside) and target.name.split(".")[0] not in PLAIN_MODULES:
                self.has_library_objects = True

    def targets(self, node: ast.expr) -> list[Target]:
        if isinstance(node, ast.Name):
            return targets_of_name(node, self.contexts[node], self.modules)
        if isinstance(node, ast.Attribute):
            return self.named_member(node.value, node.attr)
        return []

    def named_member(self, owner: ast.expr, name: str) -> list[Target]:
        """The member of a module or a class that the code names, as in `math.sqrt` or `Stack.push`."""
        targets: list[Target] = []
        for target in self.targets(owner):
            if isinstance(target, (OwnModule, Outside)):
                targets += self.modules.member(target, name)
            elif target.is_class():
                targets += self.look_up([target], name)
        return targets

    def member(self, node: ast.expr, owner: ast.expr, name: str) -> Member:
        targets = self.named_member(owner, name)
        if targets:
            is_outside = any(isinstance(target, Outside) for target in targets)
            return Member(OUTSIDE if is_outside else OWN, targets, [])

        methods = self.methods.get(name, [])
        classes = self.classes_of(owner, frozenset())
        if classes == {OUTSIDE_CLASS} and (methods or name not in self.field_values):
            return Member(OUTSIDE, [], [])
        own_classes = [kind for kind in classes if isinstance(kind, Binding)]
        if own_classes and len(classes) == 1:
            found = self.look_up(own_classes, name)
            if found:
                overriding = [method for method in methods if self.overrides(method, own_classes[0], owner)]
                return Member(OWN, [*found], overriding)
        if is_super(owner):
            return Member(OUTSIDE, [], [])

        is_elsewhere_too = name in BUILT_IN_MEMBERS or name in self.teachers_functions or self.has_library_objects
        if methods and is_elsewhere_too:
            return Member(UNCLEAR, [], methods)
        if methods:
            return Member(OWN, [*methods], []) if len(methods) == 1 else Member(OWN, [], methods)
        if name not in self.field_values:
            return Member(OUTSIDE, [], [])
        if is_called(node, self.contexts[node]) and is_elsewhere_too:
            return Member(OUTSIDE if all(map(is_data, self.field_values[name])) else UNCLEAR, [], [])
        return Member(OWN, [], [])

    def overrides(self, method: Binding, ancestor: Binding, owner: ast.expr) -> bool:
        """Whether `method` could be called in place of the ancestor's, since `self` may be of a subclass."""
        method_class = self.classes[method.context.scope.node]
        return not is_super(owner) and ancestor in self.lineage([method_class])[1:]

    def bases(self, own_class: Binding) -> list[Binding]:
        targets = [target for base in getattr(own_class.node, "bases", []) for target in self.targets(base)]
        return [target for target in targets if isinstance(target, Binding) and target.is_class()]

    def lineage(self, classes: list[Binding]) -> list[Binding]:
        lineage = list(classes)
        for own_class in lineage:
            lineage.extend(base for base in self.bases(own_class) if base not in lineage)
        return lineage

    def look_up(self, classes: list[Binding], name: str) -> list[Binding]:
        for own_class in self.lineage(classes):
            bindings = own_class.body.bindings.get(name, []) if own_class.body else []
            readable = [binding for binding in bindings if not binding.is_setter()]
            if readable:
                return readable[-1:]
        return []

    def classes_of(self, node: ast.expr | None, seen: frozenset[ast.expr]) -> set[Target | None]:
        """The classes that a value can have. `None` stands for any class."""
        if node is None:
            return {None}
        if node in seen or is_none(node):
            return set()
        if isinstance(node, LITERALS):
            return {OUTSIDE_CLASS}
        if isinstance(node, ast.Call):
            return self.classes_made_by(node)
        classes: set[Target | None] = set()
        if isinstance(node, ast.Attribute):
            for value in self.field_values.get(node.attr, [None]):
                classes |= self.classes_of(value, seen | {node})
        elif isinstance(node, ast.Name):
            for target in self.targets(node):
                classes |= self.classes_in(target, seen | {node})
        return classes or {None}

    def classes_in(self, target: Target, seen: frozenset[ast.expr]) -> set[Target | None]:
        # A short search is enough to see through `self.items = []`, and cannot take long.
        if not isinstance(target, Binding) or len(seen) > 2:
            return {None}
        method_scope = target.context.scope
        if target.name in ("self", "cls") and method_scope.parent and method_scope.parent.node in self.classes:
            return {self.classes[method_scope.parent.node]}
        return self.classes_of(target.value, seen)

    def classes_made_by(self, call: ast.Call) -> set[Target | None]:
        if is_super(call):
            scope = self.contexts[call].scope
            while scope.parent and scope.node not in self.classes:
                scope = scope.parent
            return {*self.bases(self.classes[scope.node])[:1]} if scope.parent else {None}
        if self.makes_fields(call):
            return {None}
        classes: set[Target | None] = set()
        for target in self.targets(call.func):
            if isinstance(target, Outside):
                name = called_name(call)
                classes.add(OUTSIDE_CLASS if name in MAKERS or name[:1].isupper() else None)
            elif isinstance(target, Binding) and not target.is_import():
                classes.add(target if target.is_class() else None)
        return classes or {None}

    def holds_library_function(self, variable: Binding) -> bool:
        """Whether a variable is only another name for something outside, as in `input = sys.stdin.readline`."""
        targets = self.targets(variable.value) if variable.value else []
        return bool(targets) and all(isinstance(target, Outside) for target in targets)

    def may_hold_own_object(self, field: str) -> bool:
        """Whether a field looks like the `next` of a linked list."""
        for value in self.field_values.get(field, []):
            classes = self.classes_of(value, frozenset())
            if is_none(value) or any(isinstance(kind, Binding) for kind in classes):
                return True
        return False


def is_none(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def is_super(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and called_name(node) == "super"
