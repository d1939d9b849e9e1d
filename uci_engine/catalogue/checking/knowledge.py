"""What is required of a game's knowledge."""

import ctypes
import random

import numpy as np

from eval.knowledge import MAX_EVALUATION
from eval.nnue.features import Sight
from movegen.contract import NOISY
from movegen.jit import aligned_zeros
from uci_engine.catalogue.checking.trial import Trial, candidates, listed, require, requirement
from uci_engine.catalogue.networks import features_of


@requirement("Noisy and quiet moves divide legal ones between them")
def moves_are_divided(trial: Trial) -> None:
    knowledge = trial.knowledge
    for position in trial.each(p for p in trial.sample(150) if p.codes):
        noisy, tried = listed(knowledge.noisy_moves, position), candidates(knowledge, position)
        require(tried, "they list no move, though there are legal ones")
        require(len(set(tried)) == len(tried), "they list a move twice")
        require(set(tried) <= set(position.codes), "they list a move that legal_moves does not")
        marked = {move for move in position.codes if move & NOISY}
        require(marked == set(noisy), "the NOISY bit is not on exactly the moves of noisy_moves")


@requirement("The optional kernels agree with the rules")
def optional_kernels_agree(trial: Trial) -> None:
    knowledge, chance = trial.knowledge, random.Random(2)
    positions = [position for position in trial.sample(40) if position.codes]
    strangers = [move for position in positions for move in position.codes]
    for position in trial.each(positions):
        state, codes = position.state, position.codes
        for move in () if state.threatened else listed(knowledge.forcing_moves, position):
            require(move in codes and not move & NOISY, "a forcing move is not a legal, quiet one")
            child = position.after(move)
            is_forced = child.state.threatened or not child.codes
            require(is_forced, f"the forcing move {position.move_text(move)} threatens nothing")
        if is_legal := knowledge.is_legal:
            require(all(is_legal(state, move) for move in codes), "is_legal refuses a legal move")
            # A move that misstates its circumstances may pass, if it does what a legal one does.
            keys = {position.after(move).state.key for move in codes}
            noise = [chance.getrandbits(32) for _ in range(20)]
            for move in chance.choices(strangers, k=40) + noise:
                is_sound = not is_legal(state, move) or position.after(move).state.key in keys
                require(is_sound, f"is_legal accepts {move:#x}")
        passed = position.rules.state.new()
        if knowledge.pass_turn and not state.threatened and knowledge.pass_turn(state, passed):
            is_passed = passed.mover != state.mover and passed.key != state.key
            require(is_passed, "pass_turn does not change both the mover and the key")


@requirement("An evaluation that is kept along a line equals a fresh one")
def evaluation_is_kept(trial: Trial) -> None:
    knowledge = trial.knowledge
    line = [position for position in trial.games[0][:40] if position.codes]
    stack, workspace = aligned_zeros(len(line), trial.rules.state.dtype), knowledge.workspace()
    for height, position in enumerate(trial.each(line)):
        address = stack[height:].ctypes.data
        ctypes.memmove(address, position.state.address, stack.itemsize)
        arguments = (address, workspace, height)[: len(knowledge.evaluate.parameters)]
        kept = max(-MAX_EVALUATION, min(MAX_EVALUATION, knowledge.evaluate(*arguments)))
        fresh = knowledge.score(position)
        require(kept == fresh, f"it is {kept} at height {height}, but {fresh} at height 0")


@requirement("A network's features stay within their sizes")
def features_fit(trial: Trial) -> None:
    if not trial.game.manifest.features:
        return
    features, sight = features_of(trial.game), Sight.new()
    twins, data = features.term_twins(), features.data()
    require(not len(twins) or 0 <= twins.min() <= twins.max() < len(twins), "a twin is no term")
    views = features.view_table
    is_whole = views.shape[1:] == (features.count,) and views.min() >= 0
    require(is_whole, "each view must map every feature to an input")
    is_plain = np.array_equal(views, [np.arange(features.count)])
    require(is_plain or features.players == 2, "features with views must set players = 2")
    for image, _ in features.symmetries():
        is_whole = len(image) == features.count and 0 <= image.min() <= image.max() < len(image)
        require(is_whole and not image[0], "a symmetry must map every feature to one, and 0 to 0")
    for position in trial.each(p for p in trial.sample(150) if p.codes):
        if features.describe(*(position.state, sight, data)[: len(features.describe.parameters)]):
            require(sight.slots.max() < features.count, f"it has feature {sight.slots.max()}")
            require(
                not sight.slots[features.slots :].any(), f"it fills over {features.slots} slots"
            )
            require(0 <= sight.stage < features.stages, f"it has stage {sight.stage}")
            require(sight.views.max() < len(views), f"it has view {sight.views.max()}")
            require(sight.anchors.max() < features.anchors, f"it has anchor {sight.anchors.max()}")
            terms = sight.terms[: features.terms]
            require(all(terms < len(twins)), "it has a term that term_twins lacks")
