# Tells within a week that a download has gone, or that a patch or a pin no longer fits.
name: Preflight

on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    working-directory: images

jobs:
  matrix:
    runs-on: ubuntu-24.04
    outputs:
      matrix: ${{ steps.matrix.outputs.matrix }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - id: matrix
        run: |
          matrix=$(jetforge ci-matrix --registry=localhost/unused)
          echo "matrix=$matrix" >>"$GITHUB_OUTPUT"

  preflight:
    needs: matrix
    runs-on: ${{ matrix.runner == 'arm64' && (vars.BUILD_RUNNER || 'ubuntu-24.04-arm') || vars.PC_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 240
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.matrix.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - run: bash ../ci/make-room.sh
      - env:
          BUILD: ${{ matrix.build }}
        run: jetforge build --preflight "--build=$BUILD"
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: log-${{ matrix.build }}-${{ github.run_attempt }}
          path: images/build/logs
