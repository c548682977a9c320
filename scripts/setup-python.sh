#!/usr/bin/env bash
# Installs the Python clients that some tests run against the server.
set -euo pipefail
cd "$(dirname "$0")/.."
environment=node_modules/.cache/casemem-python
requirements=packages/test-support/python/requirements.txt

cmp --silent "$requirements" "$environment/requirements.txt" && exit
python3 -m venv "$environment"
"$environment/bin/pip" install --quiet --no-compile --disable-pip-version-check --requirement "$requirements"
cp "$requirements" "$environment/"
