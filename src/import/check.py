"""Judges the imported cases that have no `compare` of their own.

A case's `output` has one of these forms, or several with a line `[or]` between them.

    /pattern/ims   The output holds a match of this Python pattern. The flags are optional.
    "text"         The output is this text. After a `*`, it ends with this text.
    1 2.5          The output has these numbers and no others. After a `*`, it ends with them.
    Other words    The output ends with these words, in any capitals and with any punctuation.
"""

import re
import sys

FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}
NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
INTEGER = r"[-+]?[0-9]{1,18}"
WORD = r"[0-9A-Za-z\x80-\U0010ffff]+"
TOLERANCE = 1e-4


def has_match(output: str, pattern: str, letters: str) -> bool:
    flags = sum(FLAGS[letter] for letter in set(letters))
    return any(re.search(pattern, text, flags) for text in (output, output.strip()))


def has_text(output: str, text: str, only_end: bool) -> bool:
    if output.endswith("\n") and not text.endswith("\n"):
        output = output[:-1]
    return output.endswith(text) if only_end else output == text


def is_same_number(printed: str, wanted: str) -> bool:
    if re.fullmatch(INTEGER, wanted):
        return bool(re.fullmatch(INTEGER, printed)) and int(printed) == int(wanted)
    return abs(float(printed) - float(wanted)) < TOLERANCE * (abs(float(wanted)) or 1)


def has_numbers(output: str, wanted: "list[str]", only_end: bool) -> bool:
    printed = re.findall(NUMBER, output)
    if only_end:
        printed = printed[max(0, len(printed) - len(wanted)) :]
    return len(printed) == len(wanted) and all(map(is_same_number, printed, wanted))


def ends_with_words(output: str, answer: str) -> bool:
    printed = re.findall(WORD, output.lower())
    wanted = re.findall(WORD, answer.lower())
    return not wanted or printed[-len(wanted) :] == wanted


def accepts(output: str, answer: str) -> bool:
    only_end = answer.startswith("*")
    quoted = re.fullmatch(r'\*?"(.*)"', answer, re.DOTALL)
    if quoted:
        return has_text(output, quoted[1], only_end)
    pattern = re.fullmatch(r"/(.*)/([ims]*)", answer, re.DOTALL)
    if pattern:
        return has_match(output, pattern[1], pattern[2])
    pieces = answer.replace("*", " ").split()
    if all(re.fullmatch(NUMBER, piece) for piece in pieces):
        return has_numbers(output, pieces, only_end)
    return ends_with_words(output, answer)


def read(path: str) -> str:
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read()


def main() -> None:
    output = read(sys.argv[2])
    answers = read(sys.argv[3]).split("\n[or]\n")
    is_right = any(accepts(output, answer.strip()) for answer in answers)
    sys.exit(0 if is_right else 1)


main()
