name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - run: mvn -B --no-transfer-progress -Dquick -Pdist package
      - name: Run the demo from the unpacked archive
        run: |
          mkdir ../unpacked
          tar -xzf target/dist/weir-*.tar.gz -C ../unpacked --strip-components=1
          cd ../unpacked
          if [ "$RUNNER_OS" = Windows ]; then ./weir.cmd demo; else ./weir demo; fi | tee demo.txt
          grep -Eq 'Amsterdam +[0-9]' demo.txt
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          if-no-files-found: error
          path: |
            target/dist/weir-*.tar.gz
            target/dist/weir-*.mcpb

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          # The tag must be the version in pom.xml.
          test -f "weir-${GITHUB_REF_NAME#v}-linux-x64.tar.gz"
          sha256sum weir-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes weir-* SHA256SUMS
