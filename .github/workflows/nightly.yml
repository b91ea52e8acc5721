name: Nightly
on:
  schedule:
    - cron: "23 1 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  fuzz:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        jdk: [8, 11, 17, 21, 25]
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: "${{ matrix.jdk }}" }
      - uses: actions/cache/restore@v5
        with: { path: nightly/corpus, key: "corpus-${{ github.run_id }}", restore-keys: corpus- }
      - run: .ci/nightly/campaign 4h ${{ matrix.shard }}/2 nightly
      - if: always()
        uses: actions/upload-artifact@v6
        with: { name: "shard-${{ matrix.jdk }}-${{ matrix.shard }}", path: nightly }
  merge:
    needs: fuzz
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with: { pattern: "shard-*", path: shards }
      - run: .ci/nightly/merge nightly shards/*
      - if: always()
        run: cat nightly/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/cache/save@v5
        with: { path: nightly/corpus, key: "corpus-${{ github.run_id }}" }
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: findings
          path: |
            nightly/report.*
            nightly/corpus/findings
  sound:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        jdk: [8, 11, 17, 21, 25]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: "${{ matrix.jdk }}" }
      - run: .ci/nightly/sound 42000 ${{ github.run_number }}
  espresso:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 25 }
      - run: .ci/nightly/espresso 304 ${{ github.run_number }}
  jars:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        jdk: [17, 25]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: "${{ matrix.jdk }}" }
      - run: .ci/nightly/jars
  long:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        command:
          - cargo test --release --test long -- --ignored --nocapture
          - cargo test --release --test pairs --test verdicts -- --ignored --nocapture
          - cargo install --locked cargo-fuzz && suites/tools/fuzz/run 600
          - suites/tools/agreement/run
          - suites/third-party/java/run.py --seeds 4608
          - LOADERCHECK_LONG=1 cargo test --release --test jars
          - .ci/nightly/install
          - mvn --batch-mode --file junit/pom.xml install && suites/builds/run.py gradle
          - cargo install --locked cargo-mutants && .ci/nightly/mutants $((GITHUB_RUN_NUMBER % 8 + 1))/8
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 17 }
      - run: ${{ matrix.command }}
