"""Lets the teacher's code run among the student's own names, as calls and a joined driver do."""

import _ast as ast
import sys

from .loader import LoadedModule, Loader
from .names import bound_names, declared_globals, local_names, module_reads, walk
from .report import report_altered
from .wishes import LOOK_UP_NAMES, unbound_reads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any
else:
    ModuleType = type(sys)

# In a copy, the teacher's code finds the student's module under this name.
ORIGINAL_NAME = "__student__"


def load_to_share(loader: Loader, name: str, path: str, teachers_code: ast.Module) -> ModuleType:
    """Loads the student's file, and returns the module in which the teacher's code is to run.

    That is the student's own module, unless the two mean different things by one name. The teacher's
    code then gets a copy, and is rewritten so that it still shares the student's other variables.
    """
    loader.sharing_code = teachers_code
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    loaded = loader.load(module, path)
    if not loaded:
        return module

    hidden_built_ins = loaded.hidden_built_ins()
    needs_built_in = hidden_built_ins and module_reads(teachers_code) & (hidden_built_ins | LOOK_UP_NAMES)
    clashing = clashing_names(teachers_code, loaded)
    if not needs_built_in and not clashing:
        return module

    report_altered()
    copy = ModuleType(name)
    vars(copy).update({key: value for key, value in vars(module).items() if key not in hidden_built_ins})
    vars(copy)[ORIGINAL_NAME] = module
    variables = (set(loaded.namespace) | declared_globals(loaded.tree)) - set(loaded.routines)
    shared = variables - clashing - hidden_built_ins - declared_names(teachers_code)
    link_to_original(teachers_code, {name for name in shared if not name.startswith("__")})
    return copy


def clashing_names(teachers_code: ast.Module, loaded: LoadedModule) -> "set[str]":
    """The names of the student's for which the teacher's code has its own use."""
    common_names = bound_names(teachers_code) & set(loaded.namespace)
    if not common_names:
        return set()
    # A function that the teacher replaces and does not call is a stand-in, which is meant to be shared.
    own_names = module_reads(teachers_code) - unbound_reads(teachers_code)
    clashing = own_names & common_names & set(loaded.routines)

    # One may say `import datetime`, and the other `from datetime import datetime`.
    for statement in teachers_code.body:
        for name in bound_names(statement) & common_names:
            value = loaded.namespace[name]
            if isinstance(statement, ast.ImportFrom) and isinstance(value, ModuleType):
                clashing.add(name)
            if isinstance(statement, ast.Import) and value is not sys.modules.get(name):
                clashing.add(name)
    return clashing


def declared_names(code: ast.Module) -> "set[str]":
    """The names that code binds in a place where no attribute could stand, as `def` and `import` do."""
    names: set[str] = set()
    for node in walk(code):
        if isinstance(node, (ast.AnnAssign, ast.NamedExpr)):
            names |= bound_names(node.target)
        elif isinstance(getattr(node, "name", None), str):
            names |= bound_names(node)
    return names


def link_to_original(code: "Any", names: "set[str]") -> "Any":
    """Rewrites each use of one of the module's `names`, so that `total` becomes `__student__.total`."""
    if isinstance(code, list):
        return [link_to_original(item, names) for item in code]
    if isinstance(code, ast.Name) and code.id in names:
        position = {field: getattr(code, field) for field in code._attributes}
        return ast.Attribute(ast.Name(ORIGINAL_NAME, ast.Load(), **position), code.id, code.ctx, **position)
    if isinstance(code, ast.ClassDef):
        names = names.difference(*map(bound_names, code.body))
    if isinstance(code, ast.AST):
        inner_names = names - local_names(code)
        for field in code._fields:
            setattr(code, field, link_to_original(getattr(code, field, None), inner_names))
    return code
