import sys
from pathlib import Path

import pytest

from tests.uci_engine.tournament.mocks import ROOT
from uci_engine.client.programs import split_command
from uci_engine.tournament import TournamentError
from uci_engine.tournament.cluster import connect
from uci_engine.tournament.extras import install_command
from uci_engine.tournament.plot import check_plot


@pytest.mark.parametrize(
    ("extra", "module", "use"),
    [
        ("plot", "matplotlib.backend_bases", lambda: check_plot(Path("elo.png"))),
        ("cluster", "distributed", lambda: connect("tcp://127.0.0.1:0")),
    ],
)
def test_a_checkout_gets_a_missing_extra_from_its_script(monkeypatch, extra, module, use):
    monkeypatch.setattr(sys, "prefix", str(ROOT / ".venv"))
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(TournamentError, match=rf"engine\.sh\W? setup {extra}$"):
        use()


def test_an_installed_copy_gets_it_from_its_own_pip(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my env/bin/python")
    words = split_command(install_command("peers"))
    assert words == ["/my env/bin/python", "-m", "pip", "install", "zermelo-engine[peers]"]
