name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    env:
      STONELINE_TEST_BROWSER: google-chrome
      STONELINE_TEST_FIREFOX: firefox
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run
      - name: Pack the static board
        if: github.ref_type == 'tag'
        working-directory: dist
        run: zip -qr "stoneline-$GITHUB_REF_NAME-web.zip" web
      - uses: actions/upload-artifact@v7
        if: github.ref_type == 'tag'
        with:
          name: web
          path: dist/stoneline-*-web.zip

  # The scripts install Debian's packages, so the other systems run only the tests.
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: cargo test --locked
