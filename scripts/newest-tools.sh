#!/usr/bin/env bash
# Runs the language tests with the newest JDK and Python, once with the newest GCC and once with the newest Clang.
# scripts/install-tools.sh says where the tools come from. Remove target/tools to get newer ones.
# Usage: scripts/newest-tools.sh [gcc|clang|both [TEST...]]
set -euo pipefail
cd "$(dirname "$0")/.."

compilers=("${1:-both}")
case ${compilers[0]} in
    both) compilers=(gcc clang) ;;
    gcc | clang) ;;
    *) echo "usage: $0 [gcc|clang|both [TEST...]]" >&2 && exit 2 ;;
esac
tests=("${@:2}")
if ((${#tests[@]} == 0)); then
    tests=(cache::no_shortcut choosing:: coursework:: doubts:: drivers:: findings:: grading:: machine:: mark_laws::
        python_trials:: source_rules:: unit_tests:: versions:: warm::)
fi

# shellcheck source=scripts/install-tools.sh
source scripts/install-tools.sh

# fleetgrade starts `cc` and `g++`, so Clang gets those names, as it has on macOS.
aliases=$(mktemp -d)
trap 'rm -r "$aliases"' EXIT
ln -s "$FLEETGRADE_CLANG_TOOLS/clang" "$aliases/cc"
ln -s "$FLEETGRADE_CLANG_TOOLS/clang++" "$aliases/g++"

status=0
for compiler in "${compilers[@]}"; do
    path=$FLEETGRADE_NEWEST_TOOLS:$PATH
    [[ $compiler == gcc ]] || path=$aliases:$path
    for tool in cc javac python3; do
        PATH=$path "$tool" --version | sed -n 1p
    done
    # As a runner, `env` changes the path for the tests alone. fleetgrade itself is built with the usual tools.
    runner="target.'cfg(all())'.runner = ['env', 'PATH=$path']"
    # The filter `grading::` would also match the tests of regrading.
    cargo test --config "$runner" --test it -- "${tests[@]}" --skip regrading:: || status=1
done
exit $status
