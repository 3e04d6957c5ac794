"""Lets the teacher's code run among the student's own names, as calls and a joined driver do."""

import _ast as ast
import sys

from .loader import LoadedModule, Loader
from .names import bound_names, module_reads
from .wishes import LOOK_UP_NAMES, unbound_reads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
else:
    ModuleType = type(sys)


def load_to_share(loader: Loader, name: str, path: str, teachers_code: ast.Module) -> ModuleType:
    """Loads the student's file, and returns the module in which the teacher's code is to run.

    That is the student's own module, unless the two mean different things by one name. The teacher's
    code then gets a copy.
    """
    loader.sharing_code = teachers_code
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    loaded = loader.load(module, path)

    hidden_built_ins = loaded.hidden_built_ins()
    needs_built_in = hidden_built_ins and module_reads(teachers_code) & (hidden_built_ins | LOOK_UP_NAMES)
    if not needs_built_in and not would_overwrite(teachers_code, loaded):
        return module
    copy = ModuleType(name)
    vars(copy).update({key: value for key, value in vars(module).items() if key not in hidden_built_ins})
    return copy


def would_overwrite(teachers_code: ast.Module, loaded: LoadedModule) -> bool:
    """Tells whether the teacher's code has its own use for a name of the student's."""
    common_names = bound_names(teachers_code) & set(loaded.namespace)
    if not common_names:
        return False
    # A function that the teacher replaces and does not call is a stand-in, which is meant to be shared.
    own_names = module_reads(teachers_code) - unbound_reads(teachers_code)
    if not own_names.isdisjoint(common_names & set(loaded.routines)):
        return True

    # One may say `import datetime`, and the other `from datetime import datetime`.
    for statement in teachers_code.body:
        for name in bound_names(statement) & common_names:
            is_module = isinstance(loaded.namespace[name], ModuleType)
            if isinstance(statement, ast.ImportFrom) and is_module:
                return True
            if isinstance(statement, ast.Import) and loaded.namespace[name] is not sys.modules.get(name):
                return True
    return False
