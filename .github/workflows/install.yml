# This workflow has not run yet. docs/install.md says what was tried, and where.
name: Install

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - if: runner.os == 'Linux'
        run: >-
          sudo apt-get update && sudo apt-get install -y libegl1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4
          libxcb-keysyms1 libxcb-shape0
      - run: pip install ".[bundle]"
      - run: python packaging/bundle.py
      - run: python packaging/smoke.py "$PWD/dist/graphrag-explorer/graphrag-explorer"
      # An artifact's own zip would lose links and the programs' modes.
      - run: tar -czf bundle.tar.gz -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: graphrag-explorer-${{ runner.os }}
          path: bundle.tar.gz

  bounds:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", resolution: lowest-direct }
          - { python: "3.14", resolution: highest }
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: sudo apt-get update && sudo apt-get install -y libegl1 libxkbcommon0
      - run: pip install uv && uv pip install --system --resolution ${{ matrix.resolution }} .
      - run: python packaging/smoke.py
