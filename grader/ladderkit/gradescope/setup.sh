#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. The system's Python is left as it is.
set -eu
cd "$(dirname "$0")"
[ ! -d source ] || cd source  # it may be run from a copy beside that folder
chmod 700 .

if ! python3 -m pip --version > /dev/null 2>&1 || ! ldconfig -p | grep -q libseccomp.so.2; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3 python3-pip libseccomp2
fi

python3 -c 'import sys; sys.exit(sys.version_info < (3, 10) and "ladderkit needs Python 3.10")'

python3 -m pip install --quiet --upgrade --target packages -r requirements.txt

PYTHONPATH=packages python3 -B -m ladderkit.gradescope.build_check
