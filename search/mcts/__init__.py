"""Monte Carlo tree search for any game: UCT with rollouts, or guided by the evaluation.

A guided search values a leaf by the best of its children's evaluations, each after a short
quiescence search. It chooses a child by PUCT, with priors from those evaluations and a value that
blends the mean with the minimax.
"""

from search.mcts import growth, pruning
from search.mcts.searcher import LEAVES, MonteCarlo

KERNELS = [growth.plant, growth.simulate, growth.random_result, pruning.prune]

__all__ = ["KERNELS", "LEAVES", "MonteCarlo"]
