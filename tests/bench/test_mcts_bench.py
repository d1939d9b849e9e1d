import json

import pytest

from bench import mcts


@pytest.mark.slow
def test_two_solvers_split_their_games_of_tic_tac_toe(capsys, monkeypatch):
    pytest.importorskip("pyspiel")
    monkeypatch.setattr(mcts, "_SAMPLE_SECONDS", 0.0)
    assert mcts.main(["tictactoe", "--pairs", "1", "--seconds", "1", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["wins"] == found["losses"]
    assert found["wins"] + found["draws"] + found["losses"] == 2
    assert min(found["our_rate"], found["their_rate"]) > 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["halma"], "OpenSpiel has no game like halma"),
        (["go"], "unknown game 'go'"),
        (["--seconds", "nan"], "seconds above 0"),
    ],
)
def test_bad_arguments_name_the_cause(words, cause, capsys):
    with pytest.raises(SystemExit):
        mcts.main(words)
    assert cause in capsys.readouterr().err
