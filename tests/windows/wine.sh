#!/bin/sh
# Fills a folder with Wine and the Windows programs that the tests need, unless they are there already.
# It is for Debian 12 or 13, installs nothing over the system, and needs apt, patchelf, npm and micromamba.
set -eu
cache=$1
shift

# Runs a function in a folder of its own, once for each text of this script and each list of arguments.
once() {
  folder=$cache/$1
  stamp=$({ cat "$0" && echo "$@"; } | cksum)
  [ "$(cat "$folder/done" 2>/dev/null)" != "$stamp" ] || return 0
  echo "Setting up $folder" >&2
  rm -rf "$folder"
  mkdir -p "$folder"
  (cd "$folder" && "$@")
  echo "$stamp" >"$folder/done"
}

# Debian 12's own Wine is too old for Bun, so this unpacks Debian 13's with the C library that it needs.
wine() {
  lib=$PWD/usr/lib/x86_64-linux-gnu bin=$PWD/usr/lib/wine
  mkdir -p apt/lists/partial
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -1)
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror:?run apt-get update first} trixie main" >apt/sources.list
  set -- -qq -o "Dir::Etc::sourcelist=$PWD/apt/sources.list" -o Dir::Etc::sourceparts=- \
    -o "Dir::State::lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt"
  apt-get "$@" update
  (cd apt && apt-get "$@" download wine64 libwine libc6 libunwind8 libz-mingw-w64)
  for package in apt/*.deb; do dpkg -x "$package" .; done
  dpkg -I apt/libwine_*.deb postinst | sed "s#/usr/#./usr/#g; s/i686 x86_64/x86_64/" | sh -s configure
  rm -r apt
  for program in wine64 wineserver64; do
    patchelf --set-interpreter "$lib/ld-linux-x86-64.so.2" --force-rpath --set-rpath "$lib" "$bin/$program"
  done
  ln -sf wineserver64 "$bin/wineserver"
  ln -s . usr/share/wine/wine

  # Codex unlocks a file twice and expects Windows' "not locked" (c000007e). Wine 10.0 says "lock conflict".
  perl -0777 -pi -e '
    s/\x54(\0\0\xc0\x48\x85\xc0\x74\x0a\xc7\x80\x50\x01\0\0)\x54(\0\0\xc0\xc3)/\x7e$1\x7e$2/g == 1
      or die "This build of Wine is not 10.0~repack-6: find its unlock_fd status again.\n"' "$bin/wineserver64"

  export WINEPREFIX="$PWD/prefix" WINEDEBUG=-all
  WINEDLLOVERRIDES=mscoree,mshtml= "$bin/wine64" wineboot -i
  "$bin/wineserver" -w
}

# Git Bash is this bash, from MSYS2.
shells() {
  micromamba create -y -q -p "$PWD/conda" --platform win-64 -c conda-forge powershell=7.5.4 m2-bash=5.2
}

programs() {
  npm install --prefix . --os=win32 --cpu=x64 --ignore-scripts --no-save --no-package-lock --loglevel=error "$@"
}

once wine
once shells
once programs "$@"
