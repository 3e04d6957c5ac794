#!/usr/bin/env bash
# What a teacher writes by hand: builds one submission, runs it on each case, and prints those that fail.
# Usage: shell_loop.sh PYTHON CASES_FOLDER SOURCE
python=$1 cases=$2 source=$3
command=("$python" "$source")
if [[ $source == *.cpp ]]; then
    command=("$(mktemp)")
    trap 'rm -f "${command[0]}"' EXIT
    g++ -O2 -std=gnu++20 "$source" -o "${command[0]}" || exit
fi
for input in "$cases"/*.in; do
    timeout 2 "${command[@]}" <"$input" | diff -q - "${input%.in}.out" >/dev/null || echo "$source $input"
done
