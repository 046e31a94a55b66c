#!/bin/sh
# Runs the real-host tests; arguments go to `deno test`. Where the machine allows it they run in a network
# namespace with only loopback, so that a host can reach nothing but our mock model.
set -eu
cd "$(dirname "$0")/../.."

set -- deno test -A --no-check --parallel --ignore=tests/real_hosts/installed tests/real_hosts "$@"
PATH=$PATH:/usr/sbin:/sbin

for flags in -n -rn; do
  if unshare "$flags" ip link set lo up 2>/dev/null; then
    exec unshare "$flags" sh -c 'ip link set lo up && exec "$@"' sh "$@"
  fi
done
echo "No network namespace is available here; the hosts run with this machine's network." >&2
exec "$@"
