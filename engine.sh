#!/bin/sh
# Runs Zermelo from this checkout, setting up .venv first if it must.
#
#   ./engine.sh [ARGS]               zermelo ARGS
#   ./engine.sh test [PYTEST ARGS]   install what the tests need, and run all but the slow ones
#   ./engine.sh test -m ""           the slow ones too
#   ./engine.sh bundle [--windows]   build the download, in dist/
#   ./engine.sh setup [EXTRA ...]    only install and compile, with extras from pyproject.toml
set -e

script=$0
while [ -L "$script" ]; do
    target=$(readlink "$script")
    case $target in /*) script=$target ;; *) script=$(dirname "$script")/$target ;; esac
done
root=$(CDPATH='' cd -- "$(dirname -- "$script")" && pwd -P)

venv_python() {
    python=$root/.venv/bin/python
    [ -x "$python" ] || python=$root/.venv/Scripts/python.exe
}

# The stamp is a copy of the pyproject.toml that was installed from.
is_set_up() {
    [ -x "$python" ] && cmp -s "$root/pyproject.toml" "$root/.venv/installed"
}

set_up() {
    for candidate in "${PYTHON:-python3}" python3.13 python3.12 python3.11 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            # Standard input and output belong to the chess client.
            "$candidate" -P "$root/bench/support/environment.py" "$@" </dev/null >&2
            venv_python
            return
        fi
    done
    echo "Zermelo needs Python 3.11 or later. Install it, or name it in PYTHON." >&2
    exit 1
}

venv_python
export PYTHONPATH="$root${PYTHONPATH:+:$PYTHONPATH}"
case ${1-} in
setup)
    shift
    set_up "$@"
    ;;
test)
    shift
    cd "$root"
    # The tests start hundreds of Pythons, and both of these shorten each start.
    unset PYTHONDONTWRITEBYTECODE
    export OPENBLAS_NUM_THREADS=1
    set_up test
    # Many tests mostly wait, so even two cores can use three workers. The files go in their own
    # order, since xdist's would leave the few long tests to the end.
    exec "$python" -m pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder \
        -m "not slow" "$@"
    ;;
bundle)
    shift
    set_up bundle --game chess
    exec "$python" -P -m bench.bundle "$@"
    ;;
*)
    if ! is_set_up; then
        # A chess client would not wait for the other games.
        if [ $# -eq 0 ] && [ ! -t 0 ]; then set_up --game chess; else set_up; fi
    fi
    # A person can watch the compiler work; a GUI would give up waiting.
    if [ $# -eq 0 ] && [ -t 0 ] && [ -t 2 ]; then
        "$python" -P -m uci_engine warmup --quiet chess || true
        echo "Zermelo is listening for UCI. Type help, or run ./engine.sh play for a board." >&2
    fi
    exec "$python" -P -m uci_engine "$@"
    ;;
esac
