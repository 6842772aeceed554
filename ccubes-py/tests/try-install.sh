#!/usr/bin/env bash
# Installs each argument (a wheel, an sdist or a git+ URL) in a fresh environment outside the checkout, and runs the
# README's example and the command there: as the machine is, and on Linux also with no OpenCL library that can be loaded.
set -euo pipefail
readme=$(cd "$(dirname "$0")/../.." && pwd)/README.md
python=$(command -v python || command -v python3)

for source in "$@"; do
    folder=$(mktemp -d)
    "$python" -m venv "$folder/venv"
    bin=$folder/venv/bin
    [ -d "$bin" ] || bin=$folder/venv/Scripts
    "$bin/python" -m pip install --quiet --disable-pip-version-check --no-cache-dir "$source"
    (
        cd "$folder"
        tr -d '\r' <"$readme" | awk '/^```python$/ { inside = 1; next } inside && /^```/ { exit } inside' >example.py
        sed -n 's/.*print(.*# //p' example.py >expected.txt
        [ -s expected.txt ]
        "$bin/python" example.py | tr -d '\r' | diff expected.txt -
        "$bin/ccubes" devices
        if [ "$(uname)" = Linux ]; then
            mkdir broken
            touch broken/libOpenCL.so broken/libOpenCL.so.1
            export LD_LIBRARY_PATH=$PWD/broken${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
            "$bin/python" example.py | diff expected.txt -
            "$bin/ccubes" devices | grep library
        fi
    )
    rm -rf "$folder"
    echo "works: $source"
done
