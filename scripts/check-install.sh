#!/usr/bin/env bash
# Installs the last commit as a user would, from a tarball and from a git URL, and follows the first steps with each.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || { kill "$server"; wait "$server"; } || true; rm -rf "$scratch"' EXIT

# Where SQLite has to be compiled, optimising it takes most of the time.
export CFLAGS=-O0 CXXFLAGS=-O0

fail() {
  echo "Install: $*" >&2
  exit 1
}

install() {
  mkdir "$scratch/$1" && cd "$scratch/$1"
  echo '{ "private": true, "allowScripts": { "better-sqlite3": true } }' >package.json
  npm install --loglevel=error "${@:2}"
}

first_steps() {
  local rowcall=$PWD/node_modules/.bin/rowcall url=
  "$rowcall" init --yes >/dev/null
  "$rowcall" run example --yes >/dev/null
  printf '\nhttp: { port: 0 }\n' >>rowcall.yml
  "$rowcall" serve >serve.out 2>serve.log &
  server=$!
  for _ in $(seq 120); do
    url=$(grep -o 'http://127[0-9.:]*' serve.out) && break
    sleep 0.5
  done
  [ -n "$url" ] || fail "serve did not start: $(cat serve.log)"
  node "$scratch/clone/dist/scripts/check-package.js" node_modules/rowcall "$url"
  kill "$server" && wait "$server"
  server=
}

git clone --quiet "$checkout" "$scratch/clone"
ln -s "$checkout/node_modules" "$scratch/clone/node_modules"
(cd "$scratch/clone" && npm pack --loglevel=error --pack-destination "$scratch" >/dev/null)

install tarball "$scratch"/rowcall-*.tgz
first_steps
echo "Install: from a tarball, ok."

install git "git+file://$checkout"
first_steps
echo "Install: from a git URL, ok."
