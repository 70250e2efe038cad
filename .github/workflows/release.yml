name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95 && rustup default 1.95
      - run: bash .ci/package
      - run: pip install dist/*.whl && winward solve bachet
      - uses: actions/upload-artifact@v4
        with:
          name: winward-${{ runner.os }}
          path: dist
