"""Loads a student's module without its trials, and reports each line that may make a case fail."""

import _ast as ast
import os
import sys

from .effects import BUILT_IN_NAMES, is_bare_constant, is_plain, is_routine
from .hiding import restore_functions
from .names import bound_names, declared_globals, parse, read_source
from .quiet import (
    TRIAL_SECONDS,
    Muted,
    Quiet,
    Sleepless,
    Stop,
    let_stop_through,
    set_timer,
)
from .report import report, report_altered
from .trials import Decision, Sorter
from .whole import WholeLoader, run_file
from .wishes import Wishes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

# These bits of a code object's flags stand for the `from __future__` imports that apply to it.
FUTURE_FLAGS = 0x1FE0000


def is_main_guard(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.If) or not isinstance(statement.test, ast.Compare):
        return False
    sides = [statement.test.left, *statement.test.comparators]
    has_name = any(getattr(side, "id", "") == "__name__" for side in sides)
    has_main = any(getattr(side, "value", "") == "__main__" for side in sides)
    return has_name and has_main and isinstance(statement.test.ops[0], ast.Eq)


class Unfinished:
    """A statement that was set aside, or that did not reach its end."""

    def __init__(self, place: str, statement: ast.stmt, fate: str, error: "BaseException | None" = None) -> None:
        self.place = place
        self.statement = statement
        # This is the report's word for what became of the statement.
        self.fate = fate
        self.error = error


class Loader:
    """Loads the modules of one submission for the teacher's code."""

    def __init__(self, names_by_path: "dict[str, str]", teacher_paths: "list[str]") -> None:
        # For each of the student's files, this has the name by which fleetgrade knows it.
        self.names_by_path = names_by_path
        self.teacher_paths = teacher_paths
        # This is the teacher's code that runs among the student's own names, if there is any.
        self.sharing_code: ast.Module | None = None
        # This is set if fleetgrade has asked for every module to be loaded whole.
        self.whole_loader: WholeLoader | None = None
        self.module_names_by_path: dict[str, str] = {}
        self.unfinished: list[Unfinished] = []

    def load(self, module: "ModuleType", path: str) -> "LoadedModule | None":
        """Returns `None` if the module was loaded whole."""
        self.module_names_by_path[path] = module.__name__
        # A driver that captures what an import prints is testing the file's top level.
        is_captured = not Quiet.depth and sys.stdout is not sys.__stdout__
        if is_captured or module.__name__ == "__main__":
            run_file(module, path)
            return None
        if self.whole_loader:
            self.whole_loader.load(module, path)
            return None

        loaded = LoadedModule(self, module, path)
        # The time of a timed statement does not include that of the modules which it imports.
        seconds_left = set_timer(0)
        with Muted(), Sleepless(), Quiet():
            loaded.run_statements()
        set_timer(seconds_left)
        return loaded

    def teachers_wishes(self) -> Wishes:
        wishes = Wishes()
        if self.sharing_code:
            wishes.add(self.sharing_code, shares_names=True)
        for path in self.teacher_paths:
            add_wishes_of_file(wishes, path)
        return wishes

    def wishes_for(self, path: str) -> Wishes:
        """What the teacher's code and the student's other files ask of the module at `path`."""
        wishes = self.teachers_wishes()
        module_name = os.path.basename(path.replace("/__init__.py", "")).partition(".")[0]
        for other_path in self.names_by_path:
            if other_path != path and module_name.encode() in read_source(other_path):
                add_wishes_of_file(wishes, other_path)
        return wishes

    def explain(self, error: BaseException) -> BaseException:
        """Returns the real cause of an error about a name that an unfinished statement would bind."""
        if not isinstance(error, (NameError, AttributeError, ImportError)):
            return error
        # The missing name is the last that an `AttributeError` quotes, and the first in the others.
        quoted = str(error).split("'")[1::2] or [""]
        name = quoted[-1] if isinstance(error, AttributeError) else quoted[0]
        if isinstance(error, AttributeError) and not str(error).startswith("module"):
            return error
        for unfinished in reversed(self.unfinished):
            if not bound_names(unfinished.statement).isdisjoint([name, "*"]):
                report(unfinished.fate, unfinished.place)
                no_value = NameError(f"`{name}` got no value at {unfinished.place}")
                return unfinished.error or no_value.with_traceback(error.__traceback__)
        return error


def add_wishes_of_file(wishes: Wishes, path: str) -> None:
    try:
        tree = parse(read_source(path), path)
    except (SyntaxError, ValueError):
        # A file that is not Python cannot run, and so asks for nothing.
        return
    wishes.add(tree, shares_names=False)


class LoadedModule:
    """One of the student's modules, which is run a statement at a time."""

    def __init__(self, loader: Loader, module: "ModuleType", path: str) -> None:
        self.loader = loader
        self.namespace = vars(module)
        self.path = path
        self.source = read_source(path)
        self.tree = parse(self.source, path)
        if b"except" in self.source:
            let_stop_through(self.tree)
        self.future_flags = 0
        # This has what each `def` and `class` made, in case a trial reuses the name.
        self.routines: dict[str, Any] = {}

        self.statements: list[ast.stmt] = []
        for statement in self.tree.body:
            if isinstance(statement, ast.If) and is_main_guard(statement):
                self.record(statement, "set-aside")
                self.statements += statement.orelse
            # A string that is run by itself would replace the module's docstring.
            elif not self.statements or not is_bare_constant(statement):
                self.statements.append(statement)

    def run_statements(self) -> None:
        # Most files only define things, and need no sorting unless a statement fails.
        decisions = None if all(map(is_plain, self.statements)) else self.sort()
        for index, statement in enumerate(self.statements):
            decision = decisions[index] if decisions else Decision(runs=True)
            if decision.is_guess:
                report("ran" if decision.runs else "set-aside", self.place_of(statement))
            if not decision.runs:
                report_altered()
                self.record(statement, "set-aside")
                continue
            unfinished = self.run(statement, decision.is_timed)
            if unfinished:
                if unfinished.fate != "fails":
                    report_altered()
                decisions = decisions or self.sort()
                if decisions[index].is_needed or unfinished.fate == "slow":
                    report_unfinished(unfinished)

        if self.hidden_functions():
            report_altered()
            wishes = self.loader.teachers_wishes()
            restore_functions(self.namespace, self.routines, self.tree, wishes.certain | wishes.possible)
        hidden_built_ins = self.hidden_built_ins()
        if hidden_built_ins and "__all__" not in self.namespace:
            # A driver may say `from module import *`.
            self.namespace["__all__"] = [
                name for name in self.namespace if name[0] != "_" and name not in hidden_built_ins
            ]

    def sort(self) -> "list[Decision]":
        teachers = self.loader.teachers_wishes()
        wishes = self.loader.wishes_for(self.path)
        return Sorter(self.statements, wishes, teachers.certain | teachers.possible).decide_all()

    def run(self, statement: ast.stmt, is_timed: bool) -> "Unfinished | None":
        code = compile(ast.Module([statement], []), self.path, "exec", self.future_flags, dont_inherit=True)
        self.future_flags |= code.co_flags & FUTURE_FLAGS
        try:
            set_timer(TRIAL_SECONDS if is_timed else 0)
            try:
                exec(code, self.namespace)  # noqa: S102
            finally:
                set_timer(0)
        except Stop as stop:
            return self.record(statement, stop.args[0])
        except SystemExit:
            return self.record(statement, "exits")
        except BaseException as error:  # noqa: BLE001
            # The input is empty for code that gets past `sys.stdin`, as `open(0)` does.
            if isinstance(error, EOFError):
                return self.record(statement, "asks")
            return self.record(statement, "fails", self.loader.explain(error))
        if is_routine(statement):
            self.routines.update({name: self.namespace[name] for name in bound_names(statement)})
        return None

    def record(self, statement: ast.stmt, fate: str, error: "BaseException | None" = None) -> Unfinished:
        unfinished = Unfinished(self.place_of(statement), statement, fate, error)
        self.loader.unfinished.append(unfinished)
        return unfinished

    def place_of(self, statement: ast.stmt) -> str:
        return f"{self.loader.names_by_path[self.path]}:{statement.lineno}"

    def hidden_functions(self) -> "set[str]":
        """The names of the module's routines and of built-ins that now stand for something else."""
        replaced = {name for name, routine in self.routines.items() if self.namespace.get(name, routine) is not routine}
        return replaced | self.hidden_built_ins()

    def hidden_built_ins(self) -> "set[str]":
        """The built-ins that the module hides with anything but a function or class of the student's."""
        names = set(self.namespace)
        if b"global" in self.source:
            names |= declared_globals(self.tree)
        module_names = self.loader.module_names_by_path.values()
        hidden = set()
        for name in names & BUILT_IN_NAMES - set(self.routines):
            value = self.namespace.get(name)
            is_students = callable(value) and getattr(value, "__module__", "") in module_names
            if not is_students and not name.startswith("_"):
                hidden.add(name)
        return hidden


def report_unfinished(unfinished: Unfinished) -> None:
    report(unfinished.fate, unfinished.place)
    # A missing library may be the machine's fault, which fleetgrade tells from this message.
    if isinstance(unfinished.error, ModuleNotFoundError):
        print(f"ModuleNotFoundError: {unfinished.error}", file=sys.__stderr__)
