name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64 }
          - { os: ubuntu-24.04-arm, name: linux-aarch64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: windows-latest, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run: { shell: bash }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 17 }
      - run: cargo build --release --locked
      - run: target/release/loadercheck check --java-loader java.net.URLClassLoader --strict
      - run: tar czf loadercheck-${{ matrix.name }}.tar.gz LICENSE-APACHE LICENSE-MIT -C target/release loadercheck${{ matrix.suffix }}
      - uses: actions/upload-artifact@v6
        with: { name: "${{ matrix.name }}", path: "*.tar.gz" }
  publish:
    needs: build
    # A platform that fails holds back only its own binary.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with: { merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
