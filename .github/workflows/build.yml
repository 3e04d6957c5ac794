name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        # Ubuntu withholds user namespaces, and the tests try the confinement both with and without them.
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 && .ci/run
      - if: runner.os == 'macOS'
        run: cargo test --locked

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/package.sh
      - name: Grade the demo class from the wheel
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install dist/*.whl
          "$RUNNER_TEMP/venv/bin/fleetgrade" grade demo/class --cases cases/ships
      - uses: actions/upload-artifact@v4
        with:
          name: fleetgrade-${{ matrix.os }}
          path: dist
