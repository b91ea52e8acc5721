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
          # `java` is the platform as a JVM names it.
          - { os: ubuntu-24.04, name: linux-x86_64, java: linux-amd64, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, name: linux-aarch64, java: linux-aarch64, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, name: macos-aarch64, java: macos-aarch64, target: aarch64-apple-darwin }
          - { os: windows-latest, name: windows-x86_64, java: windows-amd64, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run: { shell: bash }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 17 }
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq musl-tools && echo CC=musl-gcc >> "$GITHUB_ENV"
      - run: rustup target add ${{ matrix.target }}
      - run: cargo install --locked --no-track --path . --target ${{ matrix.target }} --root out/programs/${{ matrix.java }}
      - run: out/programs/${{ matrix.java }}/bin/loadercheck check --java-loader java.net.URLClassLoader --strict
      - run: tar czf out/loadercheck-${{ matrix.name }}.tar.gz LICENSE-APACHE LICENSE-MIT -C out/programs/${{ matrix.java }}/bin loadercheck${{ matrix.suffix }}
      - uses: actions/upload-artifact@v6
        with: { name: "${{ matrix.name }}", path: out }
  publish:
    needs: build
    # A platform that fails holds back only its own binary.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 17 }
      - uses: actions/download-artifact@v7
        with: { merge-multiple: true, path: out }
      - run: mvn --batch-mode --file junit/pom.xml package -Dprograms="$PWD/out/programs"
      - run: for jar in junit/target/*.jar; do cp "$jar" out/ && cp junit/pom.xml "out/$(basename "$jar" .jar).pom"; done
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes out/*.tar.gz out/*.jar out/*.pom
        env:
          GH_TOKEN: ${{ github.token }}
