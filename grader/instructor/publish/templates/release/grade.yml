name: grade
on: pull_request
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      BASE: refs/remotes/origin/${{ github.base_ref }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "@PYTHON@"
      - name: Install the grader from the base branch
        run: |
          git archive "$BASE" vendor | tar -x -C "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          python -I -m venv venv
          venv/bin/pip install -q -r vendor/requirements.txt
      - name: Install Octave, if there is work in it
        run: |
          if [ -n "$(git ls-files '*.m')" ] && ! command -v octave-cli; then
            sudo apt-get update -q
            sudo apt-get install -qy --no-install-recommends octave
          fi
      # The check passes at full marks. For a lower pass mark, add --min-score POINTS.
      - name: Grade the exercises that changed
        run: |
          "$RUNNER_TEMP/venv/bin/grade" ci --base "$BASE"
