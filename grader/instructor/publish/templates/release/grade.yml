name: grade
on: pull_request
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the grader from the base commit
        run: |
          git archive "$BASE" vendor | tar -x -C "$RUNNER_TEMP"
          python -I -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install -q "$RUNNER_TEMP"/vendor/*.whl
      # The check passes at full marks. For a lower pass mark, add --min-score POINTS.
      - name: Grade the exercises that changed
        run: |
          "$RUNNER_TEMP/venv/bin/grade" ci --base "$BASE"
