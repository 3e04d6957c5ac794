#!/usr/bin/env bash
# The quickest loop that a teacher writes for C. It prints the cases that one submission fails.
# Usage: c_loop.sh CASES_FOLDER SECONDS SOURCE
cases=$1 seconds=$2 source=$3
program=$(mktemp)
trap 'rm -f "$program"' EXIT
gcc -O2 "$source" -o "$program" -lm || exit
for input in "$cases"/*.in; do
    timeout "$seconds" "$program" <"$input" | cmp -s - "${input%.in}.out" || echo "$source $input"
done
