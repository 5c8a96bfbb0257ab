name: Fetch jetforge wheels
description: Downloads the wheels of a prebuilt image, without its other layers and without Docker.

inputs:
  image:
    description: HOST/NAME:TAG or HOST/NAME@sha256:DIGEST. Give this, or spec and registry.
  spec:
    description: A spec file. The image must be of its recipe, and the wheels are verified.
  build:
    description: One of the builds in jetforge.toml, in place of a spec file.
  registry:
    description: HOST/PATH, as it was given to push.
  out:
    description: The folder for the wheels, with their constraints, manifest and SBOM.
    default: wheels

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        # The job's own Python stays as it is.
        update-environment: false
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        IMAGE: ${{ inputs.image }}
        SPEC: ${{ inputs.spec }}
        BUILD: ${{ inputs.build }}
        REGISTRY: ${{ inputs.registry }}
        OUT: ${{ inputs.out }}
      run: |
        venv=$RUNNER_TEMP/jetforge
        "$PYTHON" -m venv "$venv"
        "$venv/bin/pip" install --quiet "$GITHUB_ACTION_PATH/../../.."
        "$venv/bin/jetforge" wheels "--out=$OUT" ${SPEC:+"--spec=$SPEC"} ${BUILD:+"--build=$BUILD"} \
          ${REGISTRY:+"--registry=$REGISTRY"} -- ${IMAGE:+"$IMAGE"}
