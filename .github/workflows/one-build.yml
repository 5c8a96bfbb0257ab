# Part of build.yml: one build, in as many rounds as it needs. A hosted job ends after six hours.
name: One build

on:
  workflow_call:
    inputs:
      jetforge: { type: string, required: true }
      ref: { type: string, required: true }
      folder: { type: string, required: true }
      registry: { type: string, required: true }
      build: { type: string, required: true }
      runner: { type: string, required: true }
      registry-host: { type: string, required: true }
    secrets:
      REGISTRY_PASSWORD:
        required: false

jobs:
  round:
    runs-on: ${{ inputs.runner == 'arm64' && (vars.BUILD_RUNNER || 'ubuntu-24.04-arm') || vars.PC_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 360
    strategy:
      # Rounds are all alike, so their order does not matter.
      max-parallel: 1
      matrix:
        round: [1, 2, 3, 4, 5]
    steps:
      - uses: actions/checkout@v5
      - &source
        uses: actions/checkout@v5
        with:
          repository: ${{ inputs.jetforge }}
          ref: ${{ inputs.ref }}
          path: .jetforge-source
      - &setup
        uses: ./.jetforge-source/.github/actions/setup
        with:
          registry-host: ${{ inputs.registry-host }}
          username: ${{ vars.REGISTRY_USER || github.actor }}
          # The job's own token goes to no registry but GitHub's.
          password: ${{ secrets.REGISTRY_PASSWORD || (inputs.registry-host == 'ghcr.io' && github.token) || '' }}
      - uses: ./.jetforge-source/.github/actions/build
        with:
          build: ${{ inputs.build }}
          folder: ${{ inputs.folder }}
          registry: ${{ inputs.registry }}
          round: ${{ matrix.round }}

  # Fails if the rounds were not enough. Start the workflow again to carry on.
  wheels:
    needs: round
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - *source
      - *setup
      - working-directory: ${{ inputs.folder }}
        env:
          BUILD: ${{ inputs.build }}
          REGISTRY: ${{ inputs.registry }}
        run: jetforge wheels "--build=$BUILD" "--out=$RUNNER_TEMP/wheels" ${REGISTRY:+"--registry=$REGISTRY"}
      - uses: actions/upload-artifact@v6
        with:
          name: wheels-${{ inputs.build }}
          path: ${{ runner.temp }}/wheels
          compression-level: 0
          overwrite: true
