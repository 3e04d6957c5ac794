"""Lists the doctests of one file, and runs one of them.

A text file is one test. In a module each docstring is one, and runs among the names of the student's
module of that name.
"""

import _ast as ast
import os

from .found_test import FoundTest, Session, number_repeated_tests
from .names import parse, read_source
from .sharing import load_to_share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import PathFinder
    from typing import Any
else:
    from _frozen_importlib_external import PathFinder

# The teacher's copy of a module has this ending, so that nothing can import it.
DOCTEST_ENDING = ".doctest"


def find_doctests(root: str, file: str) -> "list[FoundTest]":
    import doctest

    text = read_source(f"{root}/{file}{DOCTEST_ENDING}").decode()
    docstrings = docstrings_in(parse(text, file), []) if file.endswith(".py") else [([], text)]
    tests = []
    for path, docstring in docstrings:
        examples = doctest.DocTestParser().get_examples(docstring, file)
        test = FoundTest(path[:-1], "".join(path[-1:]), None, examples)
        test.docstring = test.source = docstring
        test.is_disabled = all(example.options.get(doctest.SKIP) for example in examples)
        tests += [test] if examples else []
    number_repeated_tests(tests, lambda _test: False)
    return tests


def docstrings_in(node: "Any", path: "list[str]") -> "list[tuple[list[str], str]]":
    from ast import get_docstring

    found = [(path, get_docstring(node) or "")]
    for child in node.body:
        if isinstance(child, (ast.FunctionDef, ast.ClassDef)):
            found += docstrings_in(child, [*path, child.name])
    return found


def code_of_examples(examples: "list[Any]") -> ast.Module:
    statements: list[ast.stmt] = []
    for example in examples:
        try:
            statements += parse(example.source, "<doctest>").body
        except SyntaxError:
            # An example may be there to show a syntax error.
            continue
    return ast.Module(statements, [])


def run_with_doctest(session: Session) -> None:
    import doctest

    class Runner(doctest.DocTestRunner):
        def report_failure(self, _out: "Any", _test: "Any", example: "Any", got: str) -> None:
            difference = doctest.OutputChecker().output_difference(example, got, 0)
            session.remarks.append(f">>> {example.source}{difference}".rstrip())

        def report_unexpected_exception(self, _out: "Any", _test: "Any", example: "Any", error: "Any") -> None:
            session.note_error(error[1], f">>> {example.source}".rstrip())

    session.open_submission()
    chosen = session.choose(find_doctests(session.root, session.file))
    if not chosen:
        return
    names = names_for_examples(session, code_of_examples(chosen.handle))
    test = doctest.DocTest(chosen.handle, names, chosen.name, None, None, None)
    runner = Runner(verbose=False, optionflags=teachers_options(session) | doctest.FAIL_FAST)
    session.has_passed = runner.run(test, clear_globs=False).failed == 0


def teachers_options(session: Session) -> int:
    """The options that the teacher's module names, such as `ELLIPSIS`. Its copy imports them."""
    import doctest

    if not session.file.endswith(".py"):
        return 0
    module = parse(read_source(f"{session.root}/{session.file}{DOCTEST_ENDING}"), session.file)
    imports = [statement for statement in module.body if isinstance(statement, ast.ImportFrom)]
    return sum(getattr(doctest, alias.name) for statement in imports for alias in statement.names)


def names_for_examples(session: Session, examples: ast.Module) -> "dict[str, Any]":
    loader = session.loader
    if session.file.endswith(".py"):
        name = os.path.basename(session.file)[: -len(".py")]
        spec = PathFinder.find_spec(name, [session.root])
        if not spec or not spec.origin:
            raise ModuleNotFoundError(f"No module named '{name}'")
        return dict(vars(load_to_share(loader, name, spec.origin, examples)))

    # An import within an example would count what the student's trials print.
    loader.sharing_code = examples
    for name in [] if loader.whole_loader else loader.wanted_modules:
        __import__(name)
    return {"__name__": "__main__"}
