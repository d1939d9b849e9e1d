"""What is required of the encoding that a game's manifest names."""

import math

import numpy as np

from uci_engine.catalogue.checking.trial import Trial, require, requirement
from uci_engine.catalogue.encodings import encoding_of

_GUARD_BYTES = 4096


@requirement("Each legal move has its own action, and observations keep to their shape")
def encoding_fits(trial: Trial) -> None:
    if not trial.game.manifest.encoding:
        return
    encoding = encoding_of(trial.game)
    data, number, observe = encoding.data(), encoding.action, encoding.observe
    size, limit = math.prod(encoding.shape), encoding.actions or math.inf
    for position in trial.each(trial.sample(30)):
        state, taken = position.state, len(number.parameters)
        actions = [number(*(state, code, data)[:taken]) for code in position.codes]
        require(len(set(actions)) == len(actions), "two moves have the same action")
        require(all(0 <= each < limit for each in actions), f"an action is not below {limit}")
        if not observe:
            continue
        for player in (0, 1):
            out = np.zeros(size + _GUARD_BYTES, np.uint8)
            observe(*(state, out, player, data)[: len(observe.parameters)])
            require(not out[size:].any(), f"observe writes beyond the shape {encoding.shape}")
            require(out.max() <= encoding.largest, f"observe writes {out.max()}, above largest")
