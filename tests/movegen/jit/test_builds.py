"""The same kernels, compiled in other ways."""

import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.uci_engine.protocols.talking import pipe

CHECKED_TESTS = (
    "tests/movegen/games/chess",
    "tests/eval/games/chess",
    "tests/search/alphabeta/test_alphabeta.py",
    "tests/uci_engine/games/test_contract.py",
    "tests/test_file_fuzz.py",
    "-k",
    "not test_contract.py or mangled_positions or search_",
)


@pytest.mark.slow
def test_bench_counts_the_same_nodes_on_a_generic_processor():
    native, generic = (pipe("", "bench", "8", NUMBA_CPU_NAME=name)[-1] for name in ("", "generic"))
    assert native.split()[1::2] == ["nodes", "nps"]
    assert native.split()[0] == generic.split()[0]


@pytest.mark.slow
def test_the_kernels_stay_in_bounds():
    command = [sys.executable, "-m", "pytest", "-q", "-s", "-p", "no:cacheprovider", *CHECKED_TESTS]
    environment = {**os.environ, "NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[:1000]
