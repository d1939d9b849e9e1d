"""Setting up a checkout and building a wheel both compile."""

import runpy
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from bench.support import environment
from movegen.jit import shipped, target
from tests.conftest import ROOT
from uci_engine.catalogue import precompile

AVX512, AVX2, PLAIN = (build.processor for build in shipped.X86_64)


def test_setting_up_compiles_once_and_before_it_counts_as_done(tmp_path, monkeypatch):
    def call(command, env=None, **_):
        (tmp_path / "python").touch()
        calls.append((command[1:], env, (tmp_path / "installed").exists()))

    calls = []
    monkeypatch.setattr(environment, "_VENV", tmp_path)
    monkeypatch.setattr(environment, "_PYTHON", tmp_path / "python")
    monkeypatch.setattr("subprocess.call", call)
    environment.set_up()
    environment.set_up()
    _, (install, variables, _), (warmup, _, was_stamped) = calls
    assert "--editable" in install and variables["HATCH_BUILD_NO_HOOKS"] == "true"
    assert (warmup[2:], was_stamped) == (["uci_engine", "warmup", "--quiet"], False)


@pytest.mark.parametrize(
    ("machine", "host", "plan"),
    [
        ("x86_64", ("znver3", AVX2[1]), [(PLAIN, "chess"), (AVX2, None), (AVX512, "chess")]),
        ("x86_64", ("core2", "+sse3"), [(PLAIN, None), (AVX2, "chess"), (AVX512, "chess")]),
        ("aarch64", ("cortex-a76", "+neon"), [(("cortex-a76", "+neon"), None)]),
    ],
)
def test_a_wheel_has_every_game_for_its_builder_and_chess_for_all(monkeypatch, machine, host, plan):
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr(target, "processor", lambda: host)
    assert list(precompile.wheel_plan().items()) == plan


@pytest.mark.parametrize("version", ["standard", "editable"])
def test_the_build_puts_the_code_where_it_is_looked_for(monkeypatch, version):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    assert "custom" in project["tool"]["hatch"]["build"]["targets"]["wheel"]["hooks"]
    # Only a build's own environment has hatchling.
    interface = SimpleNamespace(BuildHookInterface=SimpleNamespace)
    monkeypatch.setitem(sys.modules, "hatchling.builders.hooks.plugin.interface", interface)
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    runs, data = [], {"force_include": {}}
    monkeypatch.setattr("subprocess.run", lambda command, env, **_: runs.append((command, env)))
    runpy.run_path(ROOT / "hatch_build.py")["Compile"](root=str(ROOT)).initialize(version, data)
    ((command, variables),) = runs
    assert "NUMBA_BOUNDSCHECK" not in variables
    if version == "editable":
        assert "warmup" in command and not data["force_include"]
    else:
        place = Path(data["force_include"][str(command[-1])])
        assert (command[-2], ROOT / place) == ("uci_engine.catalogue.precompile", shipped.FOLDER)
