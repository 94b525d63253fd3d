# One sweep on four runners, whose folders a last job copies together. Copy it to .github/workflows/.
# It expects lifegen's source in lifegen/, for instance as a submodule.
name: Sweep
on: workflow_dispatch
permissions:
  contents: read
env:
  SWEEP: lifegen sweep --vary seed=1..200 --vary rule=life,highlife --size 64 --out runs

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - name: Build lifegen
        run: |
          lifegen/scripts/bootstrap build
          echo "$PWD/lifegen/build" >> "$GITHUB_PATH"
      - name: Run a share of the jobs
        run: $SWEEP --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: runs

  reports:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - name: Build lifegen
        run: |
          lifegen/scripts/bootstrap build
          echo "$PWD/lifegen/build" >> "$GITHUB_PATH"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: runs
      - name: Finish what is left, and write the reports
        run: $SWEEP
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: sweep
          path: runs
