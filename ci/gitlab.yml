# Builds each build of a jetforge.toml, and keeps the wheels as artifacts. docs/teams.md shows its use.
spec:
  inputs:
    source:
      description: What pip installs jetforge from, such as git+ and its clone URL.
    folder:
      description: Where jetforge.toml is.
      default: .
    rounds:
      description: How many jobs may follow each other for one build.
      type: number
      default: 5
    minutes:
      description: How long each builds. Leave time to save the cache and to push.
      type: number
      default: 150
    arm64-runner:
      description: The tag of the runners for arm64. They must allow Docker in Docker.
      default: saas-linux-large-arm64
    amd64-runner:
      description: The same for x86-64.
      default: saas-linux-large-amd64
    index-url:
      description: Where the artifact `index` will be served. Without it, none is written.
      default: ""
---
.jetforge:
  variables:
    JETFORGE_SOURCE: "$[[ inputs.source ]]"
    JETFORGE_FOLDER: "$[[ inputs.folder ]]"
    JETFORGE_ROUNDS: "$[[ inputs.rounds ]]"
    JETFORGE_MINUTES: "$[[ inputs.minutes ]]"
    JETFORGE_RUNNER_ARM64: "$[[ inputs.arm64-runner ]]"
    JETFORGE_RUNNER_AMD64: "$[[ inputs.amd64-runner ]]"
    JETFORGE_INDEX_URL: "$[[ inputs.index-url ]]"

jetforge-matrix:
  extends: .jetforge
  image: python:3.12
  script:
    - pip install "$JETFORGE_SOURCE"
    - cd "$JETFORGE_FOLDER"
    - jetforge ci-matrix "--gitlab-rounds=$JETFORGE_ROUNDS" >"$CI_PROJECT_DIR/jetforge-pipeline.yml"
  artifacts:
    paths: [jetforge-pipeline.yml]

jetforge-builds:
  extends: .jetforge
  needs: [jetforge-matrix]
  trigger:
    include:
      - artifact: jetforge-pipeline.yml
        job: jetforge-matrix
    strategy: depend
