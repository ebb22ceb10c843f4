name: Wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The web's runtime, which every wheel and add-on carries. The runner has conda.
  web:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python tools/dev.py web -o web.zip
      - run: unzip -q web.zip -d web
      - uses: actions/upload-artifact@v6
        with:
          name: web
          path: web/addons/motion_match/platforms/web
      # What the walk-throughs use, for those who have no clone.
      - run: zip -j samples.zip demo_project/characters/mannequin.glb docs/knight.aseprite
      - uses: actions/upload-artifact@v6
        with:
          name: samples
          path: samples.zip

  # One wheel for each system. It keeps to Python's stable ABI, so it serves every later version.
  build:
    needs: web
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v7
        with:
          name: web
          path: addons/motion_match/platforms/web
      - run: python -m pip install build
      - run: python -m build
        env:
          SCONSFLAGS: werror=1
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.system }}
          path: dist/*

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-latest, macos-latest]
        python: ["3.11", "3.12", "3.13", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/download-artifact@v7
        with:
          name: wheel-${{ matrix.system }}
          path: dist
      - run: python -m pip install dist/*.whl pytest hypothesis jsonschema scipy
      - name: Test the installed wheel
        run: python -m pytest -o pythonpath=. tests/pycore/runtime tests/pycore/cels
      - name: Fetch Godot and run the demo in it
        working-directory: ${{ runner.temp }}
        run: |
          motion-match demo --headless
          motion-match doctor

  # Fetches every pinned Python, and makes the self-contained add-on of each.
  add-on:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        platform: [linux-x86_64, linux-arm64, windows-x86_64, macos-arm64, macos-x86_64]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v7
        with:
          name: wheel-ubuntu-24.04
          path: dist
      - run: python -m pip install "$(echo dist/*.whl)[package]"
      - run: motion-match package --platform "$PLATFORM" --platform web -o "motion_match-$PLATFORM.zip"
        env:
          PLATFORM: ${{ matrix.platform }}
      - uses: actions/upload-artifact@v6
        with:
          name: add-on-${{ matrix.platform }}
          path: motion_match-*.zip

  # The only place where the pinned Pythons are run.
  add-on-test:
    needs: add-on
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86_64, system: ubuntu-24.04 }
          - { platform: linux-arm64, system: ubuntu-24.04-arm }
          - { platform: windows-x86_64, system: windows-latest }
          - { platform: macos-arm64, system: macos-latest }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    env:
      PYTHON: game/addons/motion_match/platforms/${{ matrix.platform }}/python
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          name: add-on-${{ matrix.platform }}
      - run: unzip -q motion_match-*.zip -d game
      - name: Bake with it, and start it in Godot
        run: |
          printf '[editor_plugins]\nenabled=PackedStringArray("res://addons/motion_match/plugin.cfg")\n' > game/project.godot
          "$PYTHON" -m motion_match bake tests/stored/0.1.0/hero.glb -o game/hero.mmdb
          "$PYTHON" -m motion_match godot --fetch
          "$PYTHON" -m motion_match doctor game
