"""Lets a file of tests load although the student's code lacks something that it imports.

A *stand-in* takes the place of what is missing. It allows nearly anything while the tests are being
collected, and fails any test that then uses it. The tests are listed in the same way, with stand-ins
for all of the student's code.
"""

import sys

from .loader import LoadedModule, Loader
from .report import report_altered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, NoReturn
else:
    from _frozen_importlib import ModuleSpec


class StandIn:
    is_collecting = True
    # A test may catch the error of a stand-in, and must fail all the same.
    first_use: "NameError | None" = None
    was_made = False

    def __init__(self, name: str) -> None:
        self._name = name
        StandIn.was_made = True

    def _refuse(self, *_arguments: object) -> "NoReturn":
        error = NameError(f"name '{self._name}' is not defined")
        if not StandIn.is_collecting:
            StandIn.first_use = StandIn.first_use or error
        raise error

    def _absorb(self, *_arguments: object, **_keywords: object) -> "StandIn":
        if not StandIn.is_collecting:
            self._refuse()
        return self

    def __getattr__(self, name: str) -> "StandIn":
        # The frameworks look for such attributes on everything that a file of tests holds.
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return self._absorb()

    def __eq__(self, other: object) -> bool:
        return self._absorb() is other

    def __hash__(self) -> int:
        return id(self._absorb())

    def __mro_entries__(self, _bases: object) -> "tuple[type, ...]":
        return ()

    __call__ = __getitem__ = __add__ = __radd__ = __sub__ = __mul__ = __neg__ = __or__ = _absorb
    # These could decide how many tests there are, so only the real thing can answer.
    __iter__ = __len__ = __bool__ = __index__ = __str__ = _refuse


def is_stand_in(value: object) -> bool:
    return type(value) is StandIn


class LenientLoader(Loader):
    """Gives the teacher's code a stand-in for each name or module that the student's code lacks.

    This is also the last of Python's finders of modules, and so sees only those that do not exist.
    """

    def __init__(self, names_by_path: "dict[str, str]", teacher_paths: "list[str]") -> None:
        super().__init__(names_by_path, teacher_paths)
        self.wanted_modules: list[str] = []
        self.lenient_modules: list[ModuleType] = []

    def load(self, module: "ModuleType", path: str) -> "LoadedModule | None":
        loaded = super().load(module, path)
        self.make_lenient(module)
        return loaded

    def gives_stand_ins(self) -> bool:
        return StandIn.is_collecting and not self.whole_loader

    def make_lenient(self, module: "ModuleType") -> None:
        def find_missing(name: str) -> StandIn:
            is_asked_by_teacher = sys._getframe(1).f_code.co_filename in self.teacher_paths
            if name.startswith("__") or not is_asked_by_teacher:
                raise AttributeError(f"module '{module.__name__}' has no attribute '{name}'")
            # The tests may have been ready for its absence, which a whole load then shows.
            report_altered()
            return StandIn(name)

        if self.gives_stand_ins() and "__getattr__" not in vars(module):
            vars(module)["__getattr__"] = find_missing
            self.lenient_modules.append(module)

    def end_collection(self) -> None:
        StandIn.is_collecting = False
        for module in self.lenient_modules:
            vars(module).pop("__getattr__", None)
        self.lenient_modules.clear()

    def find_spec(self, name: str, _path: object, _target: object = None) -> "ModuleSpec | None":
        is_wanted = any(f"{wanted}.".startswith(f"{name}.") for wanted in self.wanted_modules)
        if not is_wanted or not self.gives_stand_ins():
            return None
        own_loader: Any = self
        return ModuleSpec(name, own_loader, is_package=True)

    def create_module(self, _spec: "ModuleSpec") -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        report_altered()
        self.make_lenient(module)


def refuse_stand_ins_among(values: "list[Any]", owner: object) -> None:
    """Notes a stand-in that a test can reach, since a check such as `is not None` would never touch it.

    `owner` is the object whose method the test is.
    """
    if not StandIn.was_made:
        return
    import inspect

    # The values are kept, so that no other can get the id of one that was seen.
    seen: dict[int, object] = {}
    while values and not StandIn.first_use:
        value = values.pop()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if is_stand_in(value):
            StandIn.first_use = NameError(f"name '{vars(value)['_name']}' is not defined")
        elif type(value) in (list, tuple, set, dict):
            values += value.values() if isinstance(value, dict) else value
        elif inspect.isfunction(value) or inspect.ismethod(value):
            values += values_named_in(inspect.unwrap(value), owner)


def values_named_in(function: "Any", owner: object) -> "list[object]":
    """The globals that a function of the teacher's names, and the attributes of `owner` that it may mean."""
    import dis
    import inspect

    if not any(map(is_stand_in, getattr(function, "__globals__", {}).values())):
        return []
    values: list[object] = []
    codes = [function.__code__]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
        for instruction in dis.get_instructions(code):
            if instruction.opname == "LOAD_GLOBAL":
                values.append(function.__globals__.get(instruction.argval))
            elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                values.append(inspect.getattr_static(owner, instruction.argval, None))
    return values
