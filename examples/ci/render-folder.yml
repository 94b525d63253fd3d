# Renders every pattern in patterns/ and uploads the gallery. Copy it to .github/workflows/.
# It expects lifegen's source in lifegen/, for instance as a submodule.
name: Render patterns
on: [push, workflow_dispatch]
permissions:
  contents: read

jobs:
  render:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - name: Build lifegen
        run: |
          lifegen/scripts/bootstrap build
          echo "$PWD/lifegen/build" >> "$GITHUB_PATH"
      # The sweep resumes from the cache, so only new and changed patterns are rendered.
      - uses: actions/cache@v4
        with:
          path: gallery
          key: gallery-${{ hashFiles('lifegen/src/**') }}-${{ github.sha }}
          restore-keys: gallery-${{ hashFiles('lifegen/src/**') }}-
      - name: Render
        run: lifegen sweep --vary 'pattern=patterns/*.rle' -n 120 --max-size 10MB --save '{pattern}.gif' --out gallery
      - uses: actions/upload-artifact@v4
        with:
          name: gallery
          path: gallery
