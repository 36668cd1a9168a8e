name: Release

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
        # An old Linux, since a frozen app needs a C library as new as its builder's.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Node.js, which builds the web engine
        uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Install micromamba, which fetches the Python of the Windows player
        if: runner.os != 'Windows'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install Qt's libraries and a desktop
        if: runner.os == 'Linux'
        working-directory: packaging
        shell: python
        run: |
          import sys
          sys.path.insert(0, ".")
          from linux_packages import Host, missing_for_qt, missing_for_window_tests, provide
          needs = (missing_for_qt, missing_for_window_tests)
          sys.exit(not all(provide(each, Host(), "the app cannot be built and tried") for each in needs))
      - run: python -m pip install -c packaging/constraints.txt ".[ship]"
      - run: python packaging/freeze.py --archive
      - run: python packaging/verify_frozen.py dist/doorsmith
      - uses: actions/upload-artifact@v4
        with:
          name: doorsmith-${{ runner.os }}
          path: dist/doorsmith-*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" doorsmith-* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
