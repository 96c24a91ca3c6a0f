#!/usr/bin/env bash
# Compiles the Bicep template with conda-forge's bicep, and verifies the systemd unit.
set -euo pipefail
cd "$(dirname "$0")/../deploy"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if micromamba create --yes --quiet --prefix "$scratch/bicep" --override-channels --channel conda-forge bicep; then
  BICEP_TELEMETRY_OPTOUT=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 \
    micromamba run --prefix "$scratch/bicep" bicep build container-app.bicep --no-restore --stdout >/dev/null
  echo "container-app.bicep compiles."
else
  echo "NOT CHECKED: micromamba could not install bicep from conda-forge on this machine."
fi

if command -v systemd-analyze >/dev/null; then
  # It insists that the program exists.
  sed 's|/opt/rowcall/node_modules/.bin/rowcall|/bin/true|' rowcall.service >"$scratch/rowcall.service"
  complaints=$(systemd-analyze verify "$scratch/rowcall.service" 2>&1) || { echo "$complaints" >&2; exit 1; }
  if grep rowcall.service <<<"$complaints"; then exit 1; fi
  echo "rowcall.service verifies."
else
  echo "NOT CHECKED: there is no systemd-analyze on this machine."
fi
