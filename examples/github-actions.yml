# Copy this to .github/workflows. It expects runners that have the driver under test, and the suite in /opt/clconform.
name: OpenCL conformance

on: [push, workflow_dispatch]

permissions:
  contents: read

env:
  CLCONFORM: /opt/clconform/bin/clconform

jobs:
  shard:
    runs-on: [self-hosted, linux]
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - name: Show the driver
        run: '"$CLCONFORM" doctor'
      - name: Run one shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: '"$CLCONFORM" run gpu --shard "$SHARD" --baseline ci/opencl-baseline.txt --out results'
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: results
          overwrite: true

  # Make this the required check: it fails if any case did, or if a shard is missing or cut short.
  verdict:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: [self-hosted, linux]
    steps:
      - name: Clear what an earlier job left
        run: rm -rf shards merged
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Merge
        run: '"$CLCONFORM" merge shards/* --out merged'
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: merged
          overwrite: true
