"""Loads the student's files that a program imports, and follows a name from one file to another.

A target is what a name stands for in the end: a binding in the student's code, one of the student's modules, or
something outside. Whatever the language, a library or the teacher defines is outside.
"""

from __future__ import annotations

import ast
import os
from typing import Any, NamedTuple, Union

from pieces import Reading
from scopes import Binding, Module


class Outside(NamedTuple):
    """The name is a full one, such as `math.sqrt`."""

    name: str


class OwnModule(NamedTuple):
    """The path has no `.py`. It may be a folder."""

    path: str


Target = Union[Binding, OwnModule, Outside]


class Modules:
    def __init__(self, question: dict[str, Any], reading: Reading) -> None:
        self.question = question
        self.reading = reading
        self.by_file: dict[str, Module] = {}
        self.unreadable_files: list[str] = []
        self.student_files = {
            file for file, author in question["files"].items() if author != "teacher" and file.endswith(".py")
        }
        # An editor lets `src/main.py` import `src.logic`, so the outer folders are searched too.
        self.search_folders = [os.path.dirname(question["main"])]
        while self.search_folders[-1]:
            self.search_folders.append(os.path.dirname(self.search_folders[-1]))
        self.main = self.load(question["main"])

    def load(self, file: str) -> Module:
        """Loads a file, and then all that it imports."""
        runs = not self.question["has_driver"]
        is_spare = self.question["files"].get(file) == "shared"
        is_main = runs and file == self.question["main"]
        module = Module(file, self.reading, is_spare=is_spare, runs=runs, is_main=is_main)
        self.by_file[file] = module
        for binding in module.bindings:
            if isinstance(binding.node, ast.alias):
                self.load_import(binding.context.parent, binding.node, file)
        return module

    def load_import(self, statement: ast.AST, alias: ast.alias, importing_file: str) -> None:
        source = self.source_of(statement, alias, importing_file)
        if not isinstance(source, OwnModule):
            return
        path = os.path.join(source.path, alias.name) if isinstance(statement, ast.ImportFrom) else source.path
        while path:
            for file in files_of(path):
                if file in self.student_files and file not in self.by_file:
                    try:
                        self.load(file)
                    except (SyntaxError, ValueError):
                        self.unreadable_files.append(file)
            path = os.path.dirname(path)
            if path in self.search_folders:
                break

    def source_of(self, statement: ast.AST, alias: ast.alias, importing_file: str) -> OwnModule | Outside:
        """The module that an import statement reads."""
        if not isinstance(statement, ast.ImportFrom):
            return self.find(alias.name)
        if not statement.level:
            return self.find(statement.module or "")
        folder = importing_file
        for _ in range(statement.level):
            folder = os.path.dirname(folder)
        return OwnModule(os.path.join(folder, *(statement.module or "").split(".")).rstrip("/"))

    def find(self, name: str) -> OwnModule | Outside:
        for folder in self.search_folders:
            path = os.path.join(folder, *name.split("."))
            if any(self.question["files"].get(file) == "teacher" for file in files_of(path)):
                break
            if self.exists(path):
                return OwnModule(path)
        return Outside(name)

    def exists(self, path: str) -> bool:
        return any(file == f"{path}.py" or file.startswith(f"{path}/") for file in self.student_files)

    def follow(self, binding: Binding, seen: frozenset[Binding] = frozenset()) -> list[Target]:
        """What a binding stands for. The list starts with the binding, and has each import on the way."""
        alias, statement = binding.node, binding.context.parent
        if not isinstance(alias, ast.alias) or binding in seen:
            return [binding]
        if isinstance(statement, ast.Import):
            return [binding, self.find(alias.name if alias.asname else binding.name)]
        source = self.source_of(statement, alias, binding.context.module.file)
        return [binding, *self.member(source, alias.name, seen | {binding})]

    def member(self, owner: OwnModule | Outside, name: str, seen: frozenset[Binding] = frozenset()) -> list[Target]:
        if isinstance(owner, Outside):
            return [Outside(f"{owner.name}.{name}")]
        targets: list[Target] = []
        for file in files_of(owner.path):
            if file in self.by_file:
                targets += self.global_targets(self.by_file[file], name, seen)
        if self.exists(os.path.join(owner.path, name)):
            targets.append(OwnModule(os.path.join(owner.path, name)))
        return targets

    def global_targets(self, module: Module, name: str, seen: frozenset[Binding] = frozenset()) -> list[Target]:
        """What a name stands for at the top of a module, or in one of the student's that it imports with `*`."""
        targets: list[Target] = []
        for binding in module.scope.bindings.get(name, []):
            targets += self.follow(binding, seen)
        for star in module.scope.bindings.get("*", []):
            source = self.source_of_star(star)
            if not targets and star not in seen and isinstance(source, OwnModule):
                targets += self.member(source, name, seen | {star})
        return targets

    def source_of_star(self, star: Binding) -> OwnModule | Outside:
        return self.source_of(star.context.parent, ast.alias("*", None), star.context.module.file)


def files_of(path: str) -> list[str]:
    return [os.path.join(path, "__init__.py"), f"{path}.py"]
