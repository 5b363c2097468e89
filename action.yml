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
        python-version: "3.14"
    - shell: bash
      env:
        BASE: refs/remotes/origin/${{ github.base_ref }}
        MIN_SCORE: ${{ inputs.min-score }}
      run: |
        # The packages that the exercises need, without the release's own copy of the grader.
        packages=$RUNNER_TEMP/packages.txt
        git show "$BASE:vendor/requirements.txt" 2> /dev/null | grep -v '\.whl' > "$packages" || true
        if [ -n "$(git ls-files '*.m')" ] && ! command -v octave-cli; then
          sudo apt-get update -q
          sudo apt-get install -qy --no-install-recommends octave
        fi
        python -I -m venv "$RUNNER_TEMP/venv"
        "$RUNNER_TEMP/venv/bin/pip" install -q "$GITHUB_ACTION_PATH" -r "$packages"
        "$RUNNER_TEMP/venv/bin/grade" ci --base "$BASE" ${MIN_SCORE:+--min-score "$MIN_SCORE"}
