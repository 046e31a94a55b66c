#!/bin/bash
# Builds the Windows release and runs the tests of this folder on it, with Windows' Deno under Wine, in a
# network namespace with only loopback. Arguments go to `deno test`.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH=$PATH:/usr/sbin:/sbin
cache=${XDG_CACHE_HOME:-$HOME/.cache}/prep-compact-ci/windows

# Two runs would share one prefix, and the first to end would end the other's Wine.
mkdir -p "$cache"
exec 9>"$cache/lock"
flock 9

read -ra packages < <(grep -oE '(@anthropic-ai/claude-code|@openai/codex)@[0-9.]+' deno.json | head -2 | xargs)
sh tests/windows/wine.sh "$cache" "${packages[@]}" deno@2.9.6
rm -rf dist/windows "$cache"/wine/prefix/drive_c/users/*/AppData/Local/Temp/*
deno task -q release http://127.0.0.1 --platform windows-x64 --out dist/windows

modules=$cache/programs/node_modules
folders=(
  "$cache/shells/conda/powershell"
  "$cache/shells/conda/Library/usr/bin"
  "$modules/@anthropic-ai/claude-code-win32-x64"
  "$modules/@openai/codex-win32-x64/vendor/x86_64-pc-windows-msvc/bin"
)
path=$(printf 'Z:%s;' "${folders[@]}")

under_wine() {
  # shellcheck disable=SC2016
  unshare -rn env -i HOME="$cache" LANG=C.UTF-8 PATH="$cache/wine/usr/lib/wine:$PATH" DENO_NO_UPDATE_CHECK=1 \
    WINEPREFIX="$cache/wine/prefix" WINEDEBUG=-all WINEPATH="${path//\//\\}" sh -ec '
      ip link set lo up
      trap "wineserver -k; wineserver -w" EXIT
      trap "exit 1" HUP INT TERM
      wine64 "$@"
    ' sh "$@" </dev/null 2>&1 9>&-
}

# Under Wine, the test runner itself now and then panics on a child's pipe. Only that is tried again.
for _ in 1 2 3; do
  under_wine "$modules/@deno/win32-x64/deno.exe" test -A --no-check --no-config --parallel tests/windows "$@" |
    tee "$cache/log" && exit
  grep -q 'panicked at .*named_pipe\.rs' "$cache/log" || break
done
exit 1
