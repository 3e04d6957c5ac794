#!/usr/bin/env bash
# Builds the wheel and the bare binary for this machine's kind of system, into dist/.
# On Linux the binary is static, so that it runs on systems older than this one.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=target/packaging
if [[ ! -x $tools/bin/maturin ]]; then
    python3 -m venv "$tools"
    "$tools/bin/pip" install -q maturin==1.17.0
fi
target=$(rustc --print host-tuple)
options=(--release --target "$target" --out dist)
if [[ $target == *-linux-* ]]; then
    export RUSTFLAGS="-C target-feature=+crt-static"
    options+=(--compatibility manylinux2014)
fi
"$tools/bin/maturin" build "${options[@]}"
cp "target/$target/release/fleetgrade" "dist/fleetgrade-$target"
ls dist
