# For .github/workflows of the repository that holds your kernels, on a runner of your own with clsweep installed.
# The history stays on the runner. Hosted runners change hardware from job to job, so only `compare` suits them.
name: clsweep
on:
  schedule:
    - cron: "30 2 * * *"
  workflow_dispatch:
  pull_request:
permissions:
  contents: read
env:
  CLSWEEP_HOST: gpu-runner # one history, whatever the runner's host name
jobs:
  nightly:
    if: github.event_name != 'pull_request'
    runs-on: [self-hosted, linux] # add the label of the runner that has your device
    steps:
      - uses: actions/checkout@v4
      - run: clsweep nightly --db ~/clsweep/history.db --report report kernels.lua
      - if: ${{ !cancelled() }}
        run: cat report/check.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: clsweep-report
          path: report
  compare:
    # Kernels are code: those of a fork are not run on your machine.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/checkout@v4
        with:
          path: head
      - run: >
          clsweep compare base/kernels.lua head/kernels.lua --db "$RUNNER_TEMP/compare.db"
          --fail-above 5 --format markdown >> "$GITHUB_STEP_SUMMARY"
