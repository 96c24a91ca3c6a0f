#!/usr/bin/env bash
# Installs what is missing and builds. With --tests, also the Postgres server and the browser that the tests drive.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "${1:-}" = --tests ]; then
  packages=()
  command -v initdb >/dev/null || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || packages+=(postgresql)
  command -v chromium >/dev/null || packages+=(chromium)
  if [ ${#packages[@]} -gt 0 ]; then
    if ! command -v apt-get >/dev/null; then
      echo "The tests need ${packages[*]} on the PATH. Install with your package manager, then run this again." >&2
      exit 1
    fi
    as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y "${packages[@]}"
  fi
fi

[ -e node_modules/.package-lock.json ] || npm ci
npm run --silent build
