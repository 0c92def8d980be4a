name: ci
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v7
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: scripts/install-toolchain "$RUNNER_TEMP/toolchain" && echo "$RUNNER_TEMP/toolchain/bin" >> "$GITHUB_PATH"
      - run: bash .ci/run
