name: Set up jetforge
description: Installs jetforge for the job's later steps, and logs in to a registry if given a password.

inputs:
  registry-host:
    description: The registry to log in to.
  username:
    description: The user there.
    default: ${{ github.actor }}
  password:
    description: Its password or token.

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        REGISTRY_HOST: ${{ inputs.registry-host }}
        USERNAME: ${{ inputs.username }}
        PASSWORD: ${{ inputs.password }}
      run: bash "$GITHUB_ACTION_PATH/../../../ci/install.sh" "$PYTHON"
