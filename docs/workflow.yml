# Copy to .github/workflows/, and set the two variables and the build step.
name: loadercheck
on:
  push:
  schedule:
    - cron: "17 2 * * *"
env:
  LOADERCHECK_GIT: ${{ vars.LOADERCHECK_GIT }}
  SUBJECT: --java-loader LoaderFactory.java --classpath target/classes --profile loadercheck.toml --baseline baseline.toml
jobs:
  loadercheck:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 17 }
      - run: mvn --batch-mode compile
      - run: cargo install --locked --git "$LOADERCHECK_GIT" loadercheck
      - run: xargs loadercheck check --html report.html <<< "$SUBJECT"
      - if: github.event_name == 'schedule'
        uses: actions/cache/restore@v5
        with: { path: corpus, key: "corpus-${{ github.run_id }}", restore-keys: corpus- }
      - if: github.event_name == 'schedule'
        run: xargs loadercheck fuzz --time 1h --corpus corpus --html report.html <<< "$SUBJECT"
      # Saved in a step of its own, since a finding fails the job and the corpus must outlast that.
      - if: always() && github.event_name == 'schedule' && hashFiles('corpus/**') != ''
        uses: actions/cache/save@v5
        with: { path: corpus, key: "corpus-${{ github.run_id }}-${{ github.run_attempt }}" }
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: findings
          path: |
            report.html
            loadercheck-out
            corpus/findings
