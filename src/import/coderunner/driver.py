"""Runs the student's file and then the case's code, as if they were one file."""

# Whether `input` prints each line that it reads, as a terminal would show it.
ECHOES_INPUT = False


def input_with_echo(prompt: object = "") -> str:
    line = input(prompt)
    print(line)
    return line


with open("answer.py", "rb") as file:
    answer = file.read()
with open("test-code.txt", "rb") as file:
    test_code = file.read()

names: "dict[str, object]" = {"__name__": "__main__", "__student_answer__": answer.decode(errors="replace")}
if ECHOES_INPUT:
    names["input"] = input_with_echo
exec(compile(answer, "answer.py", "exec"), names)  # noqa: S102
exec(compile(test_code, "test-code.txt", "exec"), names)  # noqa: S102
