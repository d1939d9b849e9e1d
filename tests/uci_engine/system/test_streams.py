import os
import subprocess
import sys

import pytest

from tests.uci_engine.protocols.talking import COMMAND, PATIENCE

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and /dev/full")


def run(words):
    command = ["sh", "-c", f'"$@" {words}', "sh", *COMMAND]
    done = subprocess.run(command, input="uci\n", capture_output=True, text=True, timeout=PATIENCE)
    return done.returncode, done.stderr


@posix_only
@pytest.mark.parametrize("words", ["<&-", ">&-", "<&- >&- 2>&-", "0>/dev/null", "games >&-"])
def test_a_closed_stream_is_an_empty_one(words):
    assert run(words) == (0, "")


@posix_only
@pytest.mark.parametrize("command", ["", "games"])
def test_a_full_disk_is_named(command):
    status, errors = run(f"{command} >/dev/full")
    assert (status, errors) == (2, "zermelo: error: [Errno 28] No space left on device\n")


@posix_only
@pytest.mark.parametrize("stream", ["2>/dev/full", "2>&-"])
def test_an_error_that_cannot_be_told_keeps_its_status(stream):
    assert run(f"--game none {stream}") == (2, "")


@pytest.mark.parametrize(("words", "status"), [([], 0), (["games"], 1)])
def test_a_reader_that_has_left_is_no_error(words, status):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as sink:
        done = subprocess.run(
            [*COMMAND, *words], input=b"go\n", stdout=sink, stderr=subprocess.PIPE, timeout=PATIENCE
        )
    assert (done.returncode, done.stderr) == (status, b"")
