#!/usr/bin/env bash
# Runs the tests on conda-forge's newest Node, in a copy with its own native modules. Arguments go to vitest.
# NODE_PREFIX names another installation of Node to use instead.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

prefix=${NODE_PREFIX:-$scratch/node}
if [ -z "${NODE_PREFIX:-}" ]; then
  newer="nodejs>=$(node -p 'parseInt(process.versions.node) + 1')"
  if ! micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$newer"; then
    echo "NOT CHECKED: micromamba could not install $newer from conda-forge on this machine."
    exit 0
  fi
fi

export PATH="$prefix/bin:$PATH" npm_config_nodedir=$prefix
git clone --quiet "$checkout" "$scratch/copy"
cd "$scratch/copy"
npm ci --loglevel=error
echo "Testing on Node $(node --version)"
npx vitest run "$@"
