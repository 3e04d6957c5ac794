#!/usr/bin/env bash
# Installs more compilers from conda-forge, and pytest, under target/tools, and exports the variables by
# which the tests find them. A variable that is set already names the `bin` folder of tools that you have.
# Usage, from the top of the checkout: source scripts/install-tools.sh

# Usage: provide VARIABLE FOLDER PACKAGE...
provide() {
    local variable=$1 prefix=$PWD/target/tools/$2
    [[ -z ${!variable:-} ]] || return 0
    if [[ ! -e $prefix/installed ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "install micromamba, or set $variable to a bin folder with ${*:3}" >&2
            return 1
        fi
        rm -rf "$prefix"
        micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "${@:3}" >/dev/null || return
        touch "$prefix/installed"
    fi
    export "$variable=$prefix/bin"
}

# The tests of pytest use this Python if the one on the path lacks it.
provide_pytest() {
    local prefix=$PWD/target/tools/pytest
    [[ -z ${FLEETGRADE_PYTEST_TOOLS:-} ]] || return 0
    if [[ ! -e $prefix/installed ]]; then
        python3 -m venv --clear "$prefix" && "$prefix/bin/pip" install -q pytest gradescope-utils || return
        touch "$prefix/installed"
    fi
    export FLEETGRADE_PYTEST_TOOLS=$prefix/bin
}

provide_pytest &&
    provide FLEETGRADE_NEWEST_TOOLS newest gcc gxx 'openjdk>=25' 'python>=3.15' &&
    provide FLEETGRADE_CLANG_TOOLS clang clang clangxx compiler-rt &&
    provide FLEETGRADE_GCC_11_TOOLS gcc-11 gcc=11 gxx=11 &&
    provide FLEETGRADE_GO_AND_KOTLIN_TOOLS go-and-kotlin go-nocgo kotlin
