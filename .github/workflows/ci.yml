name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      # The browser tests run on Linux, and report themselves as skipped elsewhere.
      STONELINE_TEST_BROWSER: ${{ matrix.os == 'ubuntu-latest' && 'google-chrome' || 'chromium' }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
        if: runner.os == 'Linux'
      - run: cargo test --locked
      - name: Pack the release archives
        if: github.ref_type == 'tag'
        run: |
          name="stoneline-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH"
          mkdir -p archives "$name"
          cp -r README.md LICENSE-* docs protocol "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            packaging/windows
            cp dist/*.exe "$name"
            cp dist/stoneline.zip archives
            7z a "archives/$name.zip" "$name"
          else
            cargo build --locked --release
            cp target/release/{stoneline,pbrain-stoneline} "$name"
            "$name/stoneline" man > "$name/stoneline.1"
            for shell in bash zsh fish; do "$name/stoneline" completions "$shell" > "$name/stoneline.$shell"; done
            tar -czf "archives/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: ${{ matrix.os }}
          path: archives

  board:
    runs-on: ubuntu-latest
    env:
      STONELINE_TEST_BROWSER: google-chrome
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add wasm32-unknown-unknown
      - run: npm ci --prefix tests/browser
      - run: .ci/browser
      - name: Pack the static board
        if: github.ref_type == 'tag'
        run: |
          mkdir archives
          cd dist && zip -qr "../archives/stoneline-$GITHUB_REF_NAME-web.zip" web
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: web
          path: archives

  release:
    if: github.ref_type == 'tag'
    needs: [test, board]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
