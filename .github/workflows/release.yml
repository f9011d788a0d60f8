name: Release

on:
  push:
    tags: ["v*"]
    # On a branch, only the checks run, and only when the code that they cover changes.
    branches: ["**"]
    paths:
      - .cargo/**
      - .ci/**
      - .github/workflows/release.yml
      - Cargo.*
      - fuzz/**
      - packaging/**
      - src/arena/os/**
      - src/engine/**
      - src/renju/eval/**
      - src/renju/threat_map.rs
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    env:
      STONELINE_TEST_BROWSER: google-chrome
    steps:
      - uses: actions/checkout@v7
        with:
          # cargo cannot install from a shallow clone.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/release

  ci:
    if: github.ref_type == 'tag'
    uses: ./.github/workflows/ci.yml

  programs:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: packaging/archive "stoneline-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH"
        shell: bash
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist/archives

  wheels:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: pipx run cibuildwheel --output-dir dist/wheels
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: dist/wheels

  publish:
    needs: [checks, ci, programs, wheels]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
