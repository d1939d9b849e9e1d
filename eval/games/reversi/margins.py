"""The search's margins for reversi. `eval/margins.py` explains each."""

from dataclasses import replace

from eval.margins import Margins

DISC = 16
"""One disc of final margin."""

CASUAL_MARGINS = Margins(
    aspiration_window=2 * DISC,
    reverse_futility_depth=8,
    reverse_futility_margin=2 * DISC,
    futility_depth=6,
    futility_base=3 * DISC,
    futility_margin=DISC,
    unhashed_depth=6,
    reduction_depth=3,
    reduction_base=700,
    reduction_scale=430,
    cut_node_reduction=800,
    not_improving_reduction=0,
)

NETWORK_MARGINS = replace(CASUAL_MARGINS, aspiration_window=20, trial_depth=3, trial_margin=50)
