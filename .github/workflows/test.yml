# This workflow passes actionlint, and has never run.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade test builds the released version from its commit.
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm

      - name: Install micromamba, which fetches the tools that tests run confined
        if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Allow user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - run: npm ci

      # Set-up would fall back on an older Electron if the download failed. This step fails instead.
      - name: Fetch the Electron of package.json
        run: npx install-electron

      # As root, set-up installs the system packages, and tests can change to an ordinary user.
      - name: Test on Linux
        if: runner.os == 'Linux'
        run: |
          sudo git config --system --add safe.directory '*'
          sudo chmod o+x "$HOME"
          sudo env "PATH=$PATH" "MAMBA_EXE=$(command -v micromamba)" CI=true npm test

      - name: Test on macOS
        if: runner.os == 'macOS'
        run: npm test
