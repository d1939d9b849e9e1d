import json
import sys
from pathlib import Path

import chess
import pytest

from bench import perft
from tests.chess_games import KIWIPETE
from tests.uci_engine.tournament.mocks import mock_words

FAULTY = Path(__file__).with_name("faulty_engine.py")
PAWNS = "4k3/3p4/8/4P3/8/8/8/4K3 w - - 0 1"


@pytest.fixture
def find(tmp_path, capsys):
    def run(fault, *words):
        engine = f"cmd={sys.executable}", f"arg={FAULTY}", f"arg={fault}"
        (result := tmp_path / "result.json").unlink(missing_ok=True)
        status = perft.main([*map(str, words), "--engine", *engine, "--json", str(result)])
        found = json.loads(result.read_text())["fault"]
        assert status == bool(found)
        return found, capsys.readouterr().out

    return run


@pytest.mark.parametrize("fault", ["no en passant", "forgets the passed square"])
def test_a_missing_move_is_followed_down_and_named(find, fault):
    found, printed = find(fault, "--position", PAWNS)
    board = chess.Board(found["start"])
    for move in found["moves"]:
        board.push_uci(move)
    assert (board.fen(), found["missing"], found["extra"]) == (found["position"], ["e5d6"], [])
    assert "It is missing e5d6 (exd6)." in printed and f"position fen {PAWNS} moves " in printed
    assert ("suspect the making of a move" in printed) == (fault != "no en passant")


def test_an_extra_move_is_named_after_typed_moves(find):
    found, _ = find("pinned pieces move", "--moves", "e4", "e5")
    board = chess.Board(found["position"])
    assert found["moves"][:2] == ["e2e4", "e7e5"] and found["extra"]
    for move in map(chess.Move.from_uci, found["extra"]):
        assert board.is_pseudo_legal(move) and not board.is_legal(move)


def test_a_file_is_counted_as_far_as_its_first_fault(find, tmp_path):
    (tmp_path / "a.epd").write_text(f"{PAWNS} ;D1 6\nnonsense w - -\n{KIWIPETE}\n")
    found, printed = find("castles twice", tmp_path / "a.epd", "--depth", 2)
    assert sorted(found["repeated"]) == ["e1c1", "e1g1"]
    assert "a.epd:2" in printed and "ok to depth 2" in printed


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("stale hash", "21 for a2a3, not 20"), ("wrong total", "total is 21"), ("crash", "status 3")],
)
def test_a_fault_that_is_in_no_move_is_described(find, fault, cause):
    assert cause in find(fault)[0]["cause"]


def test_an_engine_that_gives_only_totals_is_followed_down_too(find):
    found, _ = find("no en passant", "--position", PAWNS, "--command", "perft")
    board = chess.Board(found["position"])
    legal = sorted(move.uci() for move in board.legal_moves)
    assert board.has_legal_en_passant() and found["depth"] == 1
    assert f"counts {len(legal) - 1}, not {len(legal)}." in found["cause"]
    assert ", ".join(legal) in found["cause"]
    assert "or a hash table" in find("stale hash", "--command", "perft")[0]["cause"]


def test_another_command_and_layout_are_read(find):
    assert not find("none", "--position", KIWIPETE, "--depth", 2, "--command", "divide")[0]


@pytest.mark.parametrize("words", [[], ["--chess960"]])
def test_stockfish_has_no_fault(program, capsys, words):
    assert not perft.main(
        [*words, "--perft-limit=50000", "--engine", f"cmd={program('stockfish')}"]
    )
    assert "ok to depth 3" in capsys.readouterr().out


def test_any_game_can_be_counted(capsys):
    engine = f"cmd={sys.executable}", "arg=-m", "arg=uci_engine"
    assert not perft.main(["--game", "reversi", "--depth", "3", "--engine", *engine])
    assert capsys.readouterr().out.count("ok to depth") > 5


def test_an_engine_with_no_perft_is_refused(capsys):
    assert perft.main(mock_words("A")) == 2
    assert "A does not support `go perft`" in capsys.readouterr().err
