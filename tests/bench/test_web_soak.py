import pytest

from bench import web_soak

BRIEFLY = ["tictactoe", "--minutes", "0.01", "--kills", "1", "--visitors", "1", "--every", "0"]


@pytest.mark.slow
def test_only_a_move_that_was_never_made_is_missing_after_a_kill(capsys, monkeypatch):
    look = web_soak._Visitor.look_through_every_game

    def having_imagined_a_move(visitor):
        visitor.shown[1].add((99, 0, "a1"))
        return look(visitor)

    monkeypatch.setattr(web_soak._Visitor, "look_through_every_game", having_imagined_a_move)
    assert web_soak.main(BRIEFLY) == 1
    assert capsys.readouterr().out.endswith(", 1 lost\n")
