# The Python package, as a wheel of the dev profile in a virtual environment of its own.

venv=$PWD/target/python

install_tools() {
    if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
        need_packages python3 python3-venv
    fi
    # The copy of pyproject.toml says what the environment was made for.
    if ! cmp -s pyproject.toml "$venv/pyproject.toml"; then
        python3 -m venv "$venv"
        "$venv/bin/pip" install --quiet --disable-pip-version-check 'pip>=25.1'
        "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile --group dev
        cp pyproject.toml "$venv/"
    fi
    export PATH="$venv/bin:$PATH" PYO3_PYTHON="$venv/bin/python"
}

run_tests() {
    install_tools
    rm -rf "$venv/wheels"
    maturin build --quiet --locked --profile dev --strip --compatibility linux --out "$venv/wheels"
    pip install --quiet --disable-pip-version-check --no-deps --force-reinstall "$venv"/wheels/*abi3*.whl
    pytest --quiet
    # The stubs against the built module.
    python -m mypy.stubtest --concise --mypy-config-file pyproject.toml ccubes._native
}

run_lint() {
    install_tools
    ruff check
    ruff format --check
    mypy
    cargo clippy --locked -p ccubes-py -- -D warnings
}
