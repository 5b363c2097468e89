name: grade
description: Grade the exercises that a pull request touched. Check out with fetch-depth 0 first.
inputs:
  min-score:
    description: The pass mark in points. Full marks by default.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.13"
    - shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.sha }}
        MIN_SCORE: ${{ inputs.min-score }}
      run: |
        python -I -m venv "$RUNNER_TEMP/venv"
        "$RUNNER_TEMP/venv/bin/pip" install -q "$GITHUB_ACTION_PATH"
        "$RUNNER_TEMP/venv/bin/grade" ci --base "$BASE" ${MIN_SCORE:+--min-score "$MIN_SCORE"}
