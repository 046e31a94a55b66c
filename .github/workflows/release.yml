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
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - name: Match the tag with deno.json
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - run: npx -y "$DENO" task check
      - run: npx -y "$DENO" task test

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
    needs: build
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
