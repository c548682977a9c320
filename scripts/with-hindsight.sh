#!/usr/bin/env bash
# Runs a command with the Hindsight server, and a Postgres that has pgvector, first on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v micromamba >/dev/null; then
  echo "Install micromamba, which fetches Postgres with pgvector from conda-forge." >&2
  exit 1
fi
# Outside the checkout and open to all, since under root the tests run Postgres as nobody.
programs=$(mktemp -d)
trap 'rm -rf "$programs"' EXIT
chmod 755 "$programs"

micromamba create --quiet --yes --prefix "$programs/conda" --override-channels --channel conda-forge \
  postgresql=18 pgvector=0.8 uv=0.12
"$programs/conda/bin/uv" venv --quiet --no-python-downloads --python '>=3.11' "$programs/python"
"$programs/conda/bin/uv" pip sync --quiet --python "$programs/python" packages/test-support/python/hindsight.txt

PATH="$programs/python/bin:$programs/conda/bin:$PATH" "$@"
