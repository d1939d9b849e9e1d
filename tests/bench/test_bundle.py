"""The download's parts. The whole is tried by `bench.bundle.trial`, each time that it is built."""

import json
import sys

import pytest

from bench.bundle import licences
from bench.bundle.pythons import Python
from movegen.errors import InputError
from movegen.jit import cache, shipped
from tests.uci_engine.protocols.talking import Client
from uci_engine.catalogue.compiling import kernels
from uci_engine.catalogue.precompile import all_kernels
from uci_engine.catalogue.registry import all_games
from uci_engine.profile.profile import default_folder

HASWELL = "cx16 sahf popcnt sse3 ssse3 sse4.1 sse4.2 avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave"
SKYLAKE_X = f"{HASWELL} avx512f avx512cd avx512bw avx512dq avx512vl"


def frozen(name="zermelo"):
    code = f"import sys, bench.bundle.frozen as it; sys.executable = {name!r}; sys.exit(it.main())"
    return [sys.executable, "-P", "-c", code]


@pytest.mark.parametrize(
    ("present", "best", "spelled_out"),
    [
        ("", "x86-64", ""),
        (HASWELL.replace("bmi2", ""), "x86-64", ""),
        (HASWELL, "x86-64-v3", "+avx2"),
        (SKYLAKE_X, "x86-64-v3", "+avx2"),
        (f"{SKYLAKE_X} avx512vnni gfni", "x86-64-v4", "+avx512vnni"),
    ],
)
def test_the_best_code_that_can_run_is_chosen(tmp_path, monkeypatch, present, best, spelled_out):
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    known = {*shipped.X86_64[0].needs, *present.split()}
    features = ",".join("-+"[name in present.split()] + name for name in known)
    assert shipped.best_processor(features) is None
    monkeypatch.setattr(shipped, "FOLDER", tmp_path)
    cpu, used = shipped.best_processor(features)
    assert cpu == best
    assert spelled_out in used.split(",")


def test_all_that_warming_up_compiles_is_shipped():
    families = all_kernels()
    for game in all_games():
        for kernel in kernels(game, optional=True):
            assert kernel in families[kernel.module]


def test_a_pipe_gets_uci_and_the_other_name_gets_gomocup():
    with Client(command=frozen()) as engine:
        assert engine.ask("uci", "uciok")[0].startswith("id name Zermelo")
    with Client(command=frozen("pbrain-zermelo.exe")) as engine:
        assert engine.ask("uci")[0].startswith("UNKNOWN")


@pytest.mark.parametrize(
    ("arguments", "first"),
    [
        (["--version"], "Zermelo "),
        (["-P", "-m", "uci_engine", "--version"], "Zermelo "),
        (["-m", "bench.match", "--help"], "usage: python -m bench.match"),
        (["-P", "-c", "print(__name__)"], "__main__"),
    ],
)
def test_it_takes_commands_and_starts_its_workers(arguments, first):
    with Client(*arguments, command=frozen()) as program:
        assert program.until("")[0].startswith(first)


def test_every_part_has_its_licence(tmp_path):
    python, package = Python(tmp_path, wine=True), tmp_path / "unpacked"
    record = {"name": "zlib", "version": "1", "license": "Zlib"}
    files = {
        python.packages / "a-2.dist-info/METADATA": "Name: A\nVersion: 2\nLicense-Expression: MIT",
        python.packages / "a-2.dist-info/RECORD": "a-2.dist-info/licenses/LICENSE,,",
        python.packages / "a-2.dist-info/licenses/LICENSE": "of A",
        python.base / "conda-meta/zlib.json": json.dumps(
            record | {"extracted_package_dir": str(package)}
        ),
        package / "info/licenses/COPYING": "of zlib",
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    licences.gather(python, folder := tmp_path / "licences")
    assert (folder / "README.txt").read_text().splitlines()[2:] == ["a 2: MIT", "zlib 1: Zlib"]
    assert (folder / "a/LICENSE").read_text() == "of A"
    assert (folder / "zlib/COPYING").read_text() == "of zlib"


def test_a_user_with_no_home_has_no_cache_and_is_told_where_games_can_go(monkeypatch):
    def homeless(*_, **__):
        raise RuntimeError("could not determine the home directory")

    for kind in ("cache", "data"):
        monkeypatch.delenv(f"ZERMELO_{kind.upper()}_DIR", raising=False)
        monkeypatch.setattr(f"platformdirs.user_{kind}_path", homeless)
    assert not cache.is_writable()
    with pytest.raises(InputError, match="ZERMELO_DATA_DIR"):
        default_folder()
