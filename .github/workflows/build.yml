name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - run: .ci/run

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
      - run: rustup update stable && rustup default stable
      - run: cargo install --locked --path . --root dist
      - run: dist/bin/pivotlab check scenes tests/cases tests/format-1
      - run: cp -r README.md LICENSE-MIT LICENSE-APACHE docs screenshots scenes assets dist/
      - uses: actions/upload-artifact@v4
        with:
          name: pivotlab-${{ runner.os }}
          path: dist
