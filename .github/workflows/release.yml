name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  DENO: deno@2.9.6
  ADDRESS: ${{ github.server_url }}/${{ github.repository }}/releases/download/v{version}

jobs:
  test:
    strategy:
      matrix:
        runner: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - name: Match the tag with deno.json
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - run: npx -y "$DENO" task check
      - run: npx -y "$DENO" task test

  # Windows gets the cross build that `deno task test:windows` runs under Wine.
  build-windows:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: npx -y "$DENO" task release "$ADDRESS" --platform windows-x64
      - uses: actions/upload-artifact@v4
        with:
          name: windows-x64
          path: dist/release/*
          if-no-files-found: error

  test-windows:
    needs: build-windows
    runs-on: windows-2025
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: windows-x64
          path: dist/windows
      - name: Install the hosts
        run: |
          npx -y "$DENO" task hosts
          modules=$PWD/tests/real_hosts/installed/node_modules
          cygpath -w "$modules/@anthropic-ai/claude-code-win32-x64" \
            "$modules/@openai/codex-win32-x64/vendor/x86_64-pc-windows-msvc/bin" >>"$GITHUB_PATH"
      - run: npx -y "$DENO" test -A --no-check --no-config tests/windows

  # Bun compiles ahead of time only for the platform that it runs on.
  build:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
      - run: npx -y "$DENO" task demo
      - run: npx -y "$DENO" task release "$ADDRESS" --platform "$PLATFORM"
      - name: Install the archive as a user would
        run: |
          export HOME="$RUNNER_TEMP/home"
          sh dist/release/install.sh --base-url "file://$PWD/dist/release" -- --host claude
          "$HOME/.local/bin/prep-compact" doctor
      - name: Add the deno compile build
        run: |
          npx -y "$DENO" task compile
          version=$(dist/prep-compact-deno --version)
          tar -czf "dist/release/prep-compact-$version-$PLATFORM-deno.tar.gz" LICENSE -C dist prep-compact-deno
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/release/*.tar.gz
          if-no-files-found: error

  publish:
    needs: [build, test-windows]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: dist/release
          merge-multiple: true
      - run: npx -y "$DENO" task release "$ADDRESS" --no-build
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
