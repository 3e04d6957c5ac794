#!/usr/bin/env bash
# Runs each parser's property tests on fresh seeds, for ten minutes or the given seconds.
# A failure prints its shrunk input and its seed.
# Usage: scripts/fuzz.sh [SECONDS [TEST...]]
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-600}
parsers=("${@:2}")
if ((${#parsers[@]} == 0)); then
    parsers=(registry::tests::a_damaged_input submission::platform compare::tests battlesalvo::remote
        described::tests::a_damaged_description)
fi

# A copy, so that the code can be rebuilt during a run.
tests=$(mktemp)
trap 'rm -f "$tests"' EXIT
built=$(cargo test --lib --no-run 2>&1 | sed -n 's/.*Executable.*(\(.*\))/\1/p')
install -m 700 "$built" "$tests"

export PROPTEST_CASES=20000
for parser in "${parsers[@]}"; do
    rounds=0
    for ((end = SECONDS + seconds; SECONDS < end; rounds++)); do
        export PROPTEST_RNG_SEED=$((RANDOM * 32768 + RANDOM))
        if ! report=$("$tests" --test-threads 1 "$parser" 2>&1) || [[ $report == *" 0 passed"* ]]; then
            printf '%s\n%s failed with PROPTEST_RNG_SEED=%s\n' "$report" "$parser" "$PROPTEST_RNG_SEED"
            exit 1
        fi
    done
    echo "$parser: no failure in $((rounds * PROPTEST_CASES)) cases of each property, in $seconds s"
done
