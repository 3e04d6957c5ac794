"""Finds the names that code binds and reads in its module."""

# Unlike `ast`, this module is built into Python, and takes no time to import.
import _ast as ast

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
IMPORTS = (ast.Import, ast.ImportFrom)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def parse(source: "bytes | str", path: str) -> ast.Module:
    tree = compile(source, path, "exec", ast.PyCF_ONLY_AST)
    assert isinstance(tree, ast.Module)
    return tree


def read_source(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def children(node: ast.AST) -> "list[ast.AST]":
    found = []
    for field in node._fields:
        value = getattr(node, field, None)
        if isinstance(value, list):
            found += [item for item in value if isinstance(item, ast.AST)]
        elif isinstance(value, ast.AST):
            found.append(value)
    return found


def walk(root: ast.AST, is_closed: "Callable[[ast.AST], bool] | None" = None) -> "list[ast.AST]":
    """Lists a node and the nodes inside it. A closed node is listed, but not entered."""
    nodes = [root]
    for node in nodes:
        if is_closed is None or not is_closed(node):
            nodes += children(node)
    return nodes


def is_function(node: ast.AST) -> bool:
    return isinstance(node, FUNCTIONS)


def keeps_its_names(node: ast.AST) -> bool:
    return isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.comprehension))


def bound_names(code: ast.AST) -> "set[str]":
    """The names that code binds in the scope where it stands. `from a import *` binds `*`."""
    names = set()
    for node in walk(code, keeps_its_names):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(name := getattr(node, "name", None), str):
            # A definition, an `except` clause and a pattern all have this field.
            names.add(name)
    return names


def declared_globals(code: ast.AST) -> "set[str]":
    return {name for node in walk(code) if isinstance(node, ast.Global) for name in node.names}


def parameter_names(code: ast.AST) -> "set[str]":
    return {node.arg for node in walk(code) if isinstance(node, ast.arg)}


def local_names(node: ast.AST) -> "set[str]":
    """The names that belong to a function or a comprehension. Any other node has none."""
    names = set()
    if isinstance(node, COMPREHENSIONS):
        for clause in node.generators:
            names |= bound_names(clause.target)
    elif isinstance(node, FUNCTIONS):
        names = parameter_names(node.args)
        for statement in node.body if isinstance(node.body, list) else []:
            names |= bound_names(statement)
        names -= declared_globals(node)
    return names


def module_reads(code: ast.AST) -> "set[str]":
    """The module's names and the built-ins that code reads, also from within its functions."""
    names = set()
    pending: list[tuple[ast.AST, set[str]]] = [(code, set())]
    for node, outer_locals in pending:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            names |= {node.id} - outer_locals
        elif isinstance(node, ast.AugAssign):
            names |= bound_names(node.target) - outer_locals
        own_locals = local_names(node)
        inner_locals = outer_locals | own_locals if own_locals else outer_locals
        for child in children(node):
            # A default value is worked out before the parameters exist.
            is_outside = isinstance(child, ast.arguments)
            pending.append((child, outer_locals if is_outside else inner_locals))
    return names


def root_name(expression: ast.AST) -> str:
    """Where a value comes from: `table` for `table[0].keys()`, and `make()` for `make().size`."""
    node = expression
    while True:
        if isinstance(node, (ast.Attribute, ast.Subscript, ast.Starred)):
            node = node.value
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            return node.func.id + "()"
        elif isinstance(node, ast.Call):
            node = node.func
        else:
            return node.id if isinstance(node, ast.Name) else ""


def callee_name(node: ast.AST) -> str:
    """The `sleep` of both `sleep(1)` and `time.sleep(1)`. It is empty if the node is no call."""
    if not isinstance(node, ast.Call):
        return ""
    return node.func.attr if isinstance(node.func, ast.Attribute) else getattr(node.func, "id", "")
