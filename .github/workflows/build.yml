# For other repositories to call: builds each build of a jetforge.toml, and keeps the wheels as
# artifacts. docs/teams.md shows its use.
name: Build

on:
  workflow_call:
    inputs:
      jetforge:
        description: The repository that this file comes from, as OWNER/NAME.
        type: string
        required: true
      ref:
        description: The same tag or commit as after the @.
        type: string
        required: true
      folder:
        description: Where jetforge.toml is.
        type: string
        default: .
      build:
        description: Only this one of its builds.
        type: string
        default: ""
      registry:
        description: HOST/PATH, in place of the project's.
        type: string
        default: ""
      parallel:
        description: Builds at once. They share the repository's cache, and may evict each other's.
        type: number
        default: 1
    secrets:
      REGISTRY_PASSWORD:
        required: false

jobs:
  matrix:
    runs-on: ubuntu-24.04
    outputs:
      matrix: ${{ steps.matrix.outputs.matrix }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          repository: ${{ inputs.jetforge }}
          ref: ${{ inputs.ref }}
          path: .jetforge-source
      - uses: ./.jetforge-source/.github/actions/setup
      - id: matrix
        working-directory: ${{ inputs.folder }}
        env:
          BUILD: ${{ inputs.build }}
          REGISTRY: ${{ inputs.registry }}
        run: |
          matrix=$(jetforge ci-matrix ${BUILD:+"--build=$BUILD"} ${REGISTRY:+"--registry=$REGISTRY"})
          echo "matrix=$matrix" >>"$GITHUB_OUTPUT"

  build:
    needs: matrix
    strategy:
      fail-fast: false
      max-parallel: ${{ inputs.parallel }}
      matrix: ${{ fromJSON(needs.matrix.outputs.matrix) }}
    uses: ./.github/workflows/one-build.yml
    with:
      jetforge: ${{ inputs.jetforge }}
      ref: ${{ inputs.ref }}
      folder: ${{ inputs.folder }}
      registry: ${{ inputs.registry }}
      build: ${{ matrix.build }}
      runner: ${{ matrix.runner }}
      registry-host: ${{ matrix.registry_host }}
    secrets:
      REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
