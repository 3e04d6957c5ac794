"""Tells a module's *set-up*, on which the teacher's code depends, from the student's *trials*.

A statement is set-up if it binds or changes a name that the teacher's code needs, by itself or
through the student's routines. Any other statement is set aside, and so takes no time. `effects.py`
defines a routine, a change and talking.

Only a guess can decide a statement that changes a needed name through a routine. `fill_table()` is
set-up, and `push(1)` is a trial, but the two look alike. If a wrong guess fails a case, `whole.py`
gives the file a second chance.
"""

import _ast as ast

from .effects import (
    BUILT_IN_NAMES,
    CHANGING_BUILT_INS,
    Effects,
    find_aliases,
    is_routine,
    reachable,
)
from .names import IMPORTS, bound_names, keeps_its_names, module_reads, walk
from .wishes import LOOK_UP_NAMES, Wishes


class Decision:
    """What to do with one statement."""

    def __init__(self, *, runs: bool, is_needed: bool = False, is_timed: bool = False, is_guess: bool = False) -> None:
        self.runs = runs
        # A needed statement gives a value to a needed name, so a case may fail without it.
        self.is_needed = is_needed
        # A timed statement may be only a trial, and is stopped if it takes long.
        self.is_timed = is_timed
        self.is_guess = is_guess


def imported_names(statements: "list[ast.stmt]") -> "set[str]":
    names: set[str] = set()
    for statement in statements:
        for node in walk(statement, keeps_its_names):
            if isinstance(node, IMPORTS):
                names |= bound_names(node)
    if "*" in names:
        # Any name that the module does not bind itself may have come with the star.
        module = ast.Module(statements, [])
        names |= module_reads(module) - bound_names(module) - BUILT_IN_NAMES
    return names


class Sorter:
    """Decides about each statement of one module. `tested` are the names that the teacher uses."""

    def __init__(self, statements: "list[ast.stmt]", wishes: Wishes, tested: "set[str]") -> None:
        self.routines = {name for node in statements if is_routine(node) for name in bound_names(node)}
        imports = imported_names(statements)
        self.libraries = (imports | CHANGING_BUILT_INS) - self.routines
        self.statements = [Effects(node, self.routines, self.libraries) for node in statements]
        self.tested = tested & self.routines
        self.wishes = wishes
        self.last_routine_line = max((node.lineno for node in statements if is_routine(node)), default=0)

        self.reads_by_routine: dict[str, set[str]] = {}
        top_level_nodes = []
        for statement in self.statements:
            if statement.is_routine:
                for name in statement.binds:
                    self.reads_by_routine.setdefault(name, set()).update(statement.reads)
            else:
                top_level_nodes += statement.nodes
        self.aliases = find_aliases(top_level_nodes)

        # These names must have their values once the module is loaded.
        self.lasting = (wishes.certain - BUILT_IN_NAMES) | self.tested | {"*", "__all__"}
        self.lasting |= self.routines & (wishes.certain | wishes.possible)
        # These names are needed at some point, whether during the loading or after it.
        self.used = set(self.lasting)
        self.may_want_any = wishes.may_want_any

    def decide_all(self) -> "list[Decision]":
        # Each pass may find more names that are needed, on which earlier decisions depend.
        while True:
            count_before = len(self.lasting) + len(self.used)
            decisions = self.decide_backwards()
            if len(self.lasting) + len(self.used) == count_before:
                return decisions

    def decide_backwards(self) -> "list[Decision]":
        """Goes up from the last statement, since a statement needs only what those above it bind."""
        self.may_want_any |= not LOOK_UP_NAMES.isdisjoint(self.used - {"getattr"})
        needed = set(self.lasting)
        decisions = []
        for statement in reversed(self.statements):
            decision = self.decide(statement, needed)
            decisions.append(decision)
            if statement.is_plain:
                needed -= statement.binds - self.lasting
            if decision.is_needed or (decision.runs and not statement.is_plain):
                needed |= statement.reads
                self.used |= statement.reads
                self.lasting |= statement.later_reads
        return decisions[::-1]

    def decide(self, statement: Effects, needed: "set[str]") -> Decision:
        """The numbers are those of the table in docs/python.md. The first row that fits decides."""
        binds_needed_name = not statement.binds.isdisjoint(needed)
        # Row 1. A decorator or a base class may file a routine where its name is never used.
        if statement.is_routine:
            is_filed = any(getattr(statement.node, field, []) for field in ("decorator_list", "bases"))
            return Decision(runs=True, is_needed=binds_needed_name or is_filed or self.may_want_any)

        aliased = reachable(statement.changes | statement.may_change, self.aliases)
        changes = statement.changes | (aliased - self.routines)
        state = self.used - self.libraries
        changes_state = not changes.isdisjoint(state)
        is_set_up = binds_needed_name or changes_state
        # Below the last routine, `items.append(4)` is as likely to be a trial as set-up.
        is_late_change = changes_state and 0 < self.last_routine_line < statement.node.lineno
        # Row 2.
        if statement.is_plain:
            return Decision(runs=True, is_needed=is_set_up, is_guess=is_late_change)

        changes_state_by_routine = not self.changes_through_routines(statement, aliased).isdisjoint(state)
        is_like_trial = self.is_like_trial(statement)
        # Row 3.
        if is_set_up:
            is_guess = is_late_change or (is_like_trial and changes_state_by_routine)
            return Decision(runs=True, is_needed=True, is_timed=self.may_be_only_trial(statement), is_guess=is_guess)

        # Row 4. A library may do anything with a routine that it is given, as `timeit` and `register` do.
        changes_library = any(name.rstrip("()") in self.libraries for name in changes)
        if changes_state_by_routine or (changes_library and statement.reads & self.routines):
            runs = not is_like_trial
            return Decision(runs=runs, is_needed=runs, is_timed=not changes_state_by_routine, is_guess=True)

        # Row 5.
        if changes_library or self.may_be_wanted(statement.binds | changes):
            return Decision(runs=True, is_timed=True)

        # Row 6.
        return Decision(runs=False)

    def may_be_only_trial(self, set_up: Effects) -> bool:
        """`total = total([1, 2])` and `sum = add(1, 2)` bind a needed name, but only reuse a function's."""
        variables = self.lasting - self.routines - BUILT_IN_NAMES
        sets_variable = not variables.isdisjoint(set_up.binds | set_up.changes)
        reuses_name = not set_up.binds.isdisjoint(BUILT_IN_NAMES | self.routines)
        return (reuses_name or self.is_like_trial(set_up)) and not sets_variable

    def may_be_wanted(self, names: "set[str]") -> bool:
        return bool(names if self.may_want_any else names & self.wishes.possible)

    def called_routines(self, statement: Effects) -> "list[Effects]":
        """The routines that a statement may call, directly or through others."""
        names = reachable(statement.reads, self.reads_by_routine)
        return [other for other in self.statements if other.is_routine and other.binds & names]

    def changes_through_routines(self, statement: Effects, aliased: "set[str]") -> "set[str]":
        routines = self.called_routines(statement)
        changes: set[str] = set()
        if any(routine.changes_arguments for routine in routines):
            for caller in [statement, *routines]:
                changes |= caller.given_to_routines & caller.reads
        for routine in routines:
            changes |= routine.changes
            # In `table()[0] = 1`, the function may have returned any object that it reads.
            is_changed_result = any(f"{name}()" in aliased for name in routine.binds)
            if is_changed_result and not isinstance(routine.node, ast.ClassDef):
                changes |= routine.reads - self.routines - self.libraries - BUILT_IN_NAMES
        return changes

    def is_like_trial(self, statement: Effects) -> bool:
        """Tells whether a statement talks or tries what is tested, or calls a `main` that does both."""
        if statement.talks or statement.reads & self.tested:
            return True
        routines = self.called_routines(statement)
        reaches_tested = any(routine.binds & self.tested for routine in routines)
        return reaches_tested and any(routine.talks for routine in routines)
