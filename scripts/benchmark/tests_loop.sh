#!/usr/bin/env bash
# Runs all the teacher's tests on one submission in one process, and prints those that fail.
# Usage: tests_loop.sh TEST_FILE SUBMISSION_FOLDER
tests=$1 submission=$2
if [[ $tests == *.py ]]; then
    PYTHONPATH=$submission python3 -B -m pytest -q -p no:cacheprovider "$tests" | grep '^FAILED'
else
    classes=$(mktemp -d)
    trap 'rm -rf "$classes"' EXIT
    javac -cp "$JUNIT_CLASS_PATH" -d "$classes" "$submission"/*.java "$tests" || exit
    java -cp "$JUNIT_CLASS_PATH:$classes" org.junit.platform.console.ConsoleLauncher \
        --select-class TallyTest | grep MethodSource
fi | grep -o 'test_[0-9][0-9]' | sort -u | sed "s|^|$submission |"
