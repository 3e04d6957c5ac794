"""Sends imports of the student's modules to the loader, and keeps them from hiding installed ones.

A student's `random.py` is *hidden*: the teacher's code and the libraries get Python's `random`. Only
the student's other files get the student's, which is loaded as `handed_in.random`.
"""

import builtins
import os
import sys

from .loader import Loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
    from types import ModuleType
    from typing import Any
else:
    # `importlib` is only a front for this module, which every Python has loaded at its start.
    from _frozen_importlib_external import PathFinder, SourceFileLoader

    ModuleType = type(sys)

HIDDEN_PACKAGE = "handed_in"


class Finder:
    """`top_folder` holds the submission. `requested` are the modules that the teacher asked students for."""

    def __init__(self, loader: Loader, top_folder: str, requested: "list[str]") -> None:
        self.loader = loader
        self.requested = requested
        self.own_folders = [
            folder for folder in sys.path if (os.path.realpath(folder) + "/").startswith(top_folder + "/")
        ]
        self.library_folders = [folder for folder in sys.path if folder not in self.own_folders]
        self.usual_import = builtins.__import__

    def install(self) -> None:
        self.take_over_loading()
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        file_names = self.loader.names_by_path.values()
        names = {part.partition(".")[0] for name in file_names for part in name.split("/")}
        if len(file_names) > 1 and any(map(self.is_hidden, names)):
            package = sys.modules[HIDDEN_PACKAGE] = ModuleType(HIDDEN_PACKAGE)
            package.__path__ = self.own_folders
            builtins.__import__ = self.import_for_student

    def take_over_loading(self) -> None:
        """Every import of a source file ends in this method, even one by `spec_from_file_location`."""
        usual_exec_module = SourceFileLoader.exec_module

        def exec_module(file_loader: "SourceFileLoader", module: "ModuleType") -> None:
            path = os.path.realpath(file_loader.path)
            if path in self.loader.names_by_path:
                self.loader.load(module, path)
            else:
                usual_exec_module(file_loader, module)

        setattr(SourceFileLoader, "exec_module", exec_module)  # noqa: B010

    def find_spec(self, name: str, path: "Sequence[str] | None", _target: object = None) -> "ModuleSpec | None":
        """Python calls this for each module that is not built in. `path` is `None` outside a package."""
        if path is None and self.is_hidden(name):
            return PathFinder.find_spec(name, self.library_folders)
        return None

    def student_path(self, spec: "ModuleSpec | None") -> "str | None":
        path = os.path.realpath(spec.origin) if spec and spec.origin else None
        return path if path in self.loader.names_by_path else None

    def is_hidden(self, name: str) -> bool:
        if name in self.requested or not self.student_path(PathFinder.find_spec(name, self.own_folders)):
            return False
        installed = PathFinder.find_spec(name, self.library_folders)
        return bool(installed and installed.origin)

    def import_for_student(
        self, name: str, globals: "Any" = None, locals: "Any" = None, fromlist: "Any" = (), level: int = 0
    ) -> "ModuleType":
        """Takes the place of the built-in `__import__`, whose parameters it must have."""
        importer = sys._getframe(1).f_code.co_filename
        first_name = name.partition(".")[0]
        is_by_student = level == 0 and importer in self.loader.names_by_path
        # A file `random.py` that says `import random` means Python's.
        if is_by_student and self.is_hidden(first_name) and not importer.endswith(f"/{first_name}.py"):
            return self.usual_import(name, {"__package__": HIDDEN_PACKAGE}, locals, fromlist, 1)
        return self.usual_import(name, globals, locals, fromlist, level)
