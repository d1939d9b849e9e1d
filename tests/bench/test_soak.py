import re

import pytest

from bench import soak


@pytest.mark.slow
def test_chess_is_soaked_three_ways_and_resumes(tmp_path, capsys):
    arguments = ["chess", "--games", "20", "--each", "nodes=50", "--out", str(tmp_path)]
    assert soak.main(arguments) == 0
    report = re.findall(r"(\S+) +(\d+) games, 0 forfeited; .* (\d+) MB,", capsys.readouterr().out)
    assert [row[:2] for row in report] == [
        ("chess-threads", "2"),
        ("chess-ponder", "2"),
        ("chess", "16"),
    ]
    assert all(int(megabytes) > 0 for *_, megabytes in report)

    games = (tmp_path / "chess.pgn").read_text()
    assert soak.main(arguments) == 0
    assert (tmp_path / "chess.pgn").read_text() == games


def test_a_forfeit_fails_the_soak(capsys):
    assert soak.main(["chess", "--games", "2", "--each", "st=0.000001", "timemargin=0"]) == 1
    assert "2 forfeited" in capsys.readouterr().out


@pytest.mark.slow
def test_a_tenth_of_the_games_have_tables(shared, tmp_path, capsys):
    arguments = ["chess", "--games", "20", "--each", "nodes=50", "--tables"]
    assert soak.main([*arguments, str(shared / "data/syzygy")]) == 0
    assert re.search(r"chess-tables +2 games, 0 forfeited.*\nchess +14 ", capsys.readouterr().out)
    with pytest.raises(SystemExit):
        soak.main([*arguments, str(tmp_path)])
    assert "has no Syzygy tables" in capsys.readouterr().err
