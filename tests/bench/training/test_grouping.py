from bench.training.chess.grouping import activity, regrouped
from eval.games.chess.knowledge import ChessKnowledge
from eval.nnue.heads import GROUP
from movegen.games.chess.rules import Chess
from tests.chess_games import position

FENS = (
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "8/2R3p1/r3k3/P3p1p1/8/6PP/4PK2/8 b - - 13 43",
    "6k1/8/6p1/2p1P1Pp/5Q1P/3p1K2/3P4/3q4 w - - 6 56",
)


def test_regrouping_changes_no_score_and_leaves_fewer_groups_active(tmp_path):
    network = regrouped(ChessKnowledge(Chess()).network)
    network.save(tmp_path / "regrouped.nnue")
    before, after = ChessKnowledge(Chess()), ChessKnowledge(Chess(), tmp_path / "regrouped.nnue")
    for fen in FENS:
        assert after.score(position(fen)) == before.score(position(fen))

    active = activity(network)
    neighbours = active.reshape(len(active), -1, GROUP).any(axis=2).mean()
    strangers = active.reshape(len(active), GROUP, -1).any(axis=1).mean()
    assert neighbours < 0.9 * strangers
