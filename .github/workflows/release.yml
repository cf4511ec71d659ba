name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a system at least as new as the one that built it.
        os: [windows-latest, macos-latest, ubuntu-22.04]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -e ".[bundle]"
      - run: python -m PyInstaller --noconfirm .ci/carom.spec
      - run: python .ci/try_bundle.py dist/Carom
      # An artifact would lose the links and the right to execute, so the folder is packed first.
      - name: Pack
        working-directory: dist
        run: |
          case "$RUNNER_OS" in
            Windows) 7z a Carom-Windows.zip Carom ;;
            macOS) ditto -c -k --keepParent Carom.app Carom-macOS.zip ;;
            Linux) tar czf Carom-Linux.tar.gz Carom ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: Carom-${{ runner.os }}
          path: dist/Carom-*

  publish:
    if: github.ref_type == 'tag'
    needs: bundle
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" Carom-* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
