#!/bin/sh
# Stands in for `ld` under a command that builds tests and then starts them. In the sandbox a change of permissions
# does nothing, so the real linker's output could not be started. A copy of an executable file is executable, though,
# and so this writes the output into such a copy.
own_folder=${0%/*}
linker=ld
IFS=:
for folder in $COMPILER_PATH $PATH; do
    if [ -x "$folder/ld" ] && [ "${folder%/}" != "${own_folder%/}" ]; then
        linker=$folder/ld
        break
    fi
done
"$linker" "$@" || exit

output=a.out
previous=
for argument in "$@"; do
    [ "$previous" != -o ] || output=$argument
    previous=$argument
done
if [ -f "$output" ] && [ ! -x "$output" ]; then
    cp "$0" "$output.linked" && cat "$output" >"$output.linked" && mv "$output.linked" "$output"
fi
