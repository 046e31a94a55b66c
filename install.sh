#!/bin/sh
# Installs prep-compact and wires it into Claude Code and Codex. See --help.
#
# The shell reads up to the last brace before it runs anything, so a download that breaks off does nothing.
{
  set -eu

  # `deno task release` fills these in.
  release_url=''
  release_version=''

  usage() {
    cat <<'USAGE'
Usage: install.sh [OPTIONS] [-- OPTIONS OF `prep-compact install`]

  --dir FOLDER     Where the binary goes (PREP_COMPACT_INSTALL_DIR; default ~/.local/bin)
  --version X.Y.Z  Which release, or with --git which tag vX.Y.Z (PREP_COMPACT_VERSION)
  --base-url URL   Where the release's files are; may hold {version} (PREP_COMPACT_BASE_URL)
  --git ADDRESS    Clone this repository and build from source (PREP_COMPACT_GIT)

In a checkout, with neither --base-url nor --git, it builds that checkout.

Example: sh install.sh --dir ~/bin -- --host codex
USAGE
  }

  say() { printf 'install.sh: %s\n' "$1" >&2; }

  fail() {
    say "$1"
    exit "${2:-1}"
  }

  has() { command -v "$1" >/dev/null 2>&1; }

  platform() {
    system=$(uname -s)
    processor=$(uname -m)
    # Under Rosetta, uname reports the emulated processor.
    if [ "$system" = Darwin ] && [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then
      processor=arm64
    fi
    case "$system $processor" in
      'Linux x86_64') echo linux-x64 ;;
      'Linux aarch64' | 'Linux arm64') echo linux-arm64 ;;
      'Darwin x86_64') echo darwin-x64 ;;
      'Darwin arm64') echo darwin-arm64 ;;
      MINGW* | MSYS* | CYGWIN*) fail 'on Windows, run install.ps1 in PowerShell' ;;
      *) fail "no release for $system $processor (there are Linux and macOS, on x64 and arm64)" ;;
    esac
  }

  download() {
    if has curl; then
      curl -fsSL -o "$work/$1" "$url/$1"
    elif has wget; then
      wget -q -O "$work/$1" "$url/$1"
    else
      fail 'downloading needs curl or wget'
    fi || fail "could not download $url/$1"
  }

  sha256() {
    if has sha256sum; then
      sha256sum
    elif has shasum; then
      shasum -a 256
    else
      fail 'checking the download needs sha256sum or shasum'
    fi
  }

  fetch_release() {
    target=$(platform)
    version=${version:-$release_version}
    case $url in *'{version}'*)
      [ -n "$version" ] || fail "$url needs --version" 2
      url=${url%%'{version}'*}$version${url#*'{version}'}
      ;;
    esac
    url=${url%/}

    download SHA256SUMS
    archive=''
    while read -r sum name || [ -n "$name" ]; do
      case $name in
        "prep-compact-$version-$target.tar.gz") ;;
        prep-compact-*-"$target.tar.gz") [ -z "$version" ] || continue ;;
        *) continue ;;
      esac
      archive=$name
      expected=$sum
    done <"$work/SHA256SUMS"
    [ -n "$archive" ] || fail "$url/SHA256SUMS lists no prep-compact ${version:+$version }for $target"

    say "downloading $archive"
    download "$archive"
    actual=$(sha256 <"$work/$archive")
    actual=${actual%% *}
    [ "$actual" = "$expected" ] || fail "wrong checksum for $archive: expected $expected, got $actual"
    binary=$work/prep-compact
    tar -xzOf "$work/$archive" prep-compact >"$binary" || fail "could not unpack $archive"
  }

  build() {
    say 'building from source'
    if has npx; then
      (cd "$1" && npx -y deno@2.9.6 task build)
    elif has deno; then
      (cd "$1" && deno task build)
    else
      fail 'building from source needs npx (it comes with Node) or Deno'
    fi || fail 'the build failed'
    binary=$1/dist/prep-compact
  }

  build_clone() {
    has git || fail '--git needs git'
    git -c advice.detachedHead=false clone --quiet ${version:+--branch "v$version"} -- "$repository" "$work/source" ||
      fail "could not clone $repository"
    build "$work/source"
  }

  build_checkout() {
    # Piped, $0 is the shell's name, and the working directory is not ours to build.
    checkout=$(dirname -- "$0")
    if [ "${0##*/}" != install.sh ] || [ ! -f "$checkout/tools/build.ts" ]; then
      fail 'this copy is not part of a release or a checkout: pass --base-url or --git' 2
    fi
    [ -z "$version" ] || fail 'a checkout is built as it is: --version needs --base-url or --git' 2
    build "$checkout"
  }

  # Hooks may run at any moment, so the binary changes only by a rename within its own folder.
  put_in_place() {
    mkdir -p -- "$dir" || fail "could not create $dir"
    dir=$(CDPATH='' cd -- "$dir" && pwd)
    installed=$dir/prep-compact
    [ ! -d "$installed" ] || fail "$installed is a folder"
    stage=$(mktemp -d "$dir/.prep-compact.XXXXXX") || fail "could not write to $dir"
    cp "$binary" "$stage/new" || fail "could not write to $dir"
    chmod 755 "$stage/new"
    version=$("$stage/new" --version) || fail 'the new binary does not run on this machine'
    [ ! -e "$installed" ] || cp -pP "$installed" "$stage/old"
    mv -f "$stage/new" "$installed"
  }

  wire_hosts() {
    "$installed" install "$@" && return
    if [ -e "$stage/old" ] || [ -L "$stage/old" ]; then
      mv -f "$stage/old" "$installed"
      fail 'setting up the hooks failed; the previous binary is back in place'
    fi
    fail "the binary is in place, but its hooks are not: see above, then run \"$installed\" install"
  }

  dir=${PREP_COMPACT_INSTALL_DIR:-}
  version=${PREP_COMPACT_VERSION:-}
  url=${PREP_COMPACT_BASE_URL:-$release_url}
  repository=${PREP_COMPACT_GIT:-}
  while [ $# -gt 0 ]; do
    option=$1
    shift
    case $option in
      --dir) dir=${1:-} ;;
      --version) version=${1:-} ;;
      --base-url) url=${1:-} ;;
      --git) repository=${1:-} ;;
      -h | --help) usage && exit ;;
      --) break ;;
      *) fail "unknown option '$option' (try: --help)" 2 ;;
    esac
    [ -n "${1:-}" ] || fail "$option needs a value" 2
    shift
  done
  dir=${dir:-$HOME/.local/bin}
  version=${version#v}

  stage=''
  work=$(mktemp -d)
  trap 'rm -rf "$work" ${stage:+"$stage"}' EXIT
  trap 'exit 1' HUP INT TERM

  if [ -n "$repository" ]; then
    build_clone
  elif [ -n "$url" ]; then
    fetch_release
  else
    build_checkout
  fi
  put_in_place
  wire_hosts "$@"

  say "installed prep-compact $version as $installed"
  case ":$PATH:" in
    *":$dir:"* | *":$dir/:"*) ;;
    *) say "$dir is not on PATH. The hooks do not need it; add it to run prep-compact by name" ;;
  esac
}
