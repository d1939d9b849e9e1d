"""The judge of the review's claims about material."""

import chess

from bench.reasons import quiet_gains, stays_gone


def test_material_is_counted_only_in_quiet_positions():
    line = ["e2e4", "d7d5", "e4d5", "g8f6", "b1c3", "f6d5", "a2a3"]
    assert quiet_gains(chess.Board(), line, chess.WHITE) == {1: 0, 3: 1, 4: 1, 6: 0}


def test_a_claim_must_last_and_be_right_to_within_a_pawn():
    assert not stays_gone({1: 0, 3: 1, 4: 1, 6: 0}, 1)
    regained_late = {2: 3, 3: 3, 6: 2, 9: 0}
    assert stays_gone(regained_late, 3)
    assert not stays_gone(regained_late, 5)
    assert not stays_gone(regained_late, 3, until=10)
