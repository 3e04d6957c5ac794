#!/usr/bin/env bash
# What a teacher writes by hand: builds one submission, runs it on each case, and prints those that fail.
# Usage: shell_loop.sh CASES_FOLDER SOURCE
cases=$1 source=$2
command=(python3 "$source")
if [[ $source == *.cpp ]]; then
    command=("$(mktemp)")
    trap 'rm -f "${command[0]}"' EXIT
    g++ -O2 -std=gnu++20 "$source" -o "${command[0]}" || exit
elif [[ $source == *.java ]]; then
    command=(java -cp "$(mktemp -d)" Solution)
    trap 'rm -rf "${command[2]}"' EXIT
    javac -d "${command[2]}" "$source" || exit
fi
for input in "$cases"/*.in; do
    timeout 2 "${command[@]}" <"$input" | diff -q - "${input%.in}.out" >/dev/null || echo "$source $input"
done
