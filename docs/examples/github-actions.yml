# Runs study.yaml and checks it against the result folder committed as baseline/. It expects phenoproof's sources
# as a submodule in phenoproof/. Copy it to .github/workflows/.
name: study
on: [push, pull_request]
permissions:
  contents: read
jobs:
  study:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: phenoproof/scripts/install-toolchain "$RUNNER_TEMP/toolchain" && echo "$RUNNER_TEMP/toolchain/bin" >> "$GITHUB_PATH"
      - run: make -C phenoproof build
      # Stored fits are keyed by data, options and build, so an old cache is never served stale.
      - uses: actions/cache@v6
        with:
          path: results/.phenoproof
          key: steps-${{ github.sha }}
          restore-keys: steps-
      - run: phenoproof/build/phenoproof run study.yaml --out results
      - run: phenoproof/build/phenoproof check results --baseline baseline
      - if: always()
        run: cat results/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: results
          path: results
