name: Build with jetforge
description: >-
  One round of a build. It takes the registry's wheels, or else builds for a limited time and pushes.
  Compiled work is cached for the next round. Run the action `setup` first.

inputs:
  build:
    description: One of the builds in jetforge.toml.
    required: true
  folder:
    description: Where jetforge.toml is.
    default: .
  registry:
    description: HOST/PATH, in place of the project's.
  minutes:
    description: How long to build for. The rest of the job's time is for the cache and the push.
    default: "270"
  round:
    description: Tells apart the rounds of one run.
    default: "1"
  out:
    description: The folder for the wheels, once the build has finished.
    default: wheels

runs:
  using: composite
  steps:
    # Spares a finished build the cache. If the registry is at fault, the round stops at once too.
    - id: registry
      shell: bash
      working-directory: ${{ inputs.folder }}
      env:
        BUILD: ${{ inputs.build }}
        REGISTRY: ${{ inputs.registry }}
        OUT: ${{ inputs.out }}
      run: |
        jetforge wheels "--build=$BUILD" "--out=$OUT" ${REGISTRY:+"--registry=$REGISTRY"} ||
          echo needed=true >>"$GITHUB_OUTPUT"
    - if: steps.registry.outputs.needed
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../../../ci/make-room.sh"
    - if: steps.registry.outputs.needed
      id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/jetforge-cache
        key: jetforge-${{ inputs.build }}-run-${{ github.run_id }}-${{ github.run_attempt }}-${{ inputs.round }}
        restore-keys: jetforge-${{ inputs.build }}-run-
    - if: steps.registry.outputs.needed
      shell: bash
      working-directory: ${{ inputs.folder }}
      env:
        BUILD: ${{ inputs.build }}
        REGISTRY: ${{ inputs.registry }}
        OUT: ${{ inputs.out }}
        MINUTES: ${{ inputs.minutes }}
      run: |
        jetforge ci-round "--build=$BUILD" "--out=$OUT" ${REGISTRY:+"--registry=$REGISTRY"} \
          "--minutes=$MINUTES" "--cache-dir=$RUNNER_TEMP/jetforge-cache" "--log=$RUNNER_TEMP/build.log"
    - if: ${{ !cancelled() && steps.registry.outputs.needed }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/jetforge-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - if: failure()
      uses: actions/upload-artifact@v6
      with:
        name: log-${{ inputs.build }}-${{ github.run_attempt }}-${{ inputs.round }}
        path: ${{ runner.temp }}/build.log
