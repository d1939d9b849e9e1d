import re

from eval.games.domineering.knowledge import DECIDED, PLACEMENT, REAL_MOVE, SAFE_MOVE, TEMPO
from movegen.diagram import read_grid
from tests.eval.exhaustive import Minimax, late_positions
from tests.playouts import game, sample


def counts(rows):
    """Real moves, safe moves and placements along rows of text."""

    def is_reachable_across(y, x):
        return any(rows[other][x] == "." for other in (y - 1, y + 1) if 0 <= other < len(rows))

    fenced = [
        "".join("#" if is_reachable_across(y, x) else cell for x, cell in enumerate(row))
        for y, row in enumerate(rows)
    ]
    text = "/".join(rows)
    return text.count(".."), "/".join(fenced).count(".."), len(re.findall(r"\.(?=\.)", text))


def test_the_evaluation_counts_real_and_safe_moves():
    for position in sample("domineering", 150):
        cells = read_grid(str(position).split()[0], 8, 8, "vh")
        files = counts([cells[file::8] for file in range(8)])
        ranks = counts([cells[start : start + 8] for start in range(0, 64, 8)])
        own, theirs = (ranks, files) if position.mover else (files, ranks)
        weights = REAL_MOVE, SAFE_MOVE, PLACEMENT
        score = TEMPO + sum(w * (a - b) for w, a, b in zip(weights, own, theirs, strict=True))
        score += DECIDED * ((own[1] > theirs[0]) - (theirs[1] >= own[0]))
        assert game("domineering").knowledge.score(position) == score


def test_what_it_calls_decided_is():
    spec, minimax, decided = "domineering:size=6", Minimax(), 0
    for position in late_positions(spec, 15, lambda position: len(position.codes) <= 8):
        minimax.value(position)
    for position, value in minimax.known.values():
        score = game(spec).knowledge.score(position)
        if position.codes and abs(score) > DECIDED / 2:
            assert (score > 0) == (value > 0), position
            decided += 1
    assert decided > 100
