"""Reads a case under the setting `calls`: statements as they are typed at Python's own prompt."""

import _ast as ast

from .names import parse

CASE_FILE_NAME = "<input>"


def parse_calls(text: str) -> ast.Module:
    """Parses a case, which may have been copied together with the prompts `>>>` and `...`."""
    lines = text.split("\n")
    try:
        return parse(text, CASE_FILE_NAME)
    except SyntaxError:
        if not any(line.startswith(">>>") for line in lines):
            raise
    return parse("\n".join(map(without_prompt, lines)), CASE_FILE_NAME)


def without_prompt(line: str) -> str:
    if line.startswith(">>>"):
        return line[len(">>>") :].lstrip()
    if line.startswith("... ") or line == "...":
        return line[len("... ") :]
    return line
