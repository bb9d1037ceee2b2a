#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the image.
set -euo pipefail
cd "$(dirname "$0")"
[ -d source ] && cd source

python=python3
if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'; then
  # Ubuntu 22.04, Gradescope's default, comes with Python 3.10.
  apt-get update
  apt-get install -y python3.11 python3.11-venv || apt-get install -y python3-venv
  python=$(command -v python3.11 || command -v python3)
fi
"$python" -m venv ../environment
../environment/bin/pip install --quiet -r requirements.txt
# Done now, matplotlib's font cache is not rebuilt for each submission.
../environment/bin/python -c 'import matplotlib.pyplot'
