name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.head_ref || github.run_id }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The speed gate builds the base commit too.
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
        env:
          # What main was before this push, which a fresh clone cannot know.
          SPEED_GATE_UPSTREAM: ${{ github.event.pull_request.base.sha || github.event.before }}

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install -e ".[test]"
      - run: cauchit-ref certify
      - run: pytest

  windows-wheel:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    strategy:
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: sudo apt-get update && sudo apt-get install -y clang lld gcc-mingw-w64-x86-64-win32
      - run: pip install build Cython numpy setuptools
      - run: python -m tools.windows_wheel
      - uses: actions/upload-artifact@v4
        with:
          name: win_amd64-python${{ matrix.python }}
          path: dist/*.whl
          if-no-files-found: error

  windows:
    needs: windows-wheel
    runs-on: windows-2025
    timeout-minutes: 15
    strategy:
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/download-artifact@v4
        with:
          name: win_amd64-python${{ matrix.python }}
      - run: pip install "$(echo ./*.whl)[test]"
      - run: python tests/support/check_installation.py
      - run: cauchit-ref certify
