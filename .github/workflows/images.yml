# Builds the folders of images/ and pushes them. It takes days, so only a person starts it.
name: Images

on:
  workflow_dispatch:
    inputs:
      registry:
        description: Where to push, as HOST/PATH in lower case
        required: true
      image:
        description: Only this folder of images/

concurrency: images

jobs:
  images:
    permissions:
      contents: read
      packages: write
    uses: ./.github/workflows/build.yml
    with:
      jetforge: ${{ github.repository }}
      ref: ${{ github.sha }}
      folder: images
      build: ${{ inputs.image }}
      registry: ${{ inputs.registry }}
    secrets: inherit
