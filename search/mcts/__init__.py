"""Monte Carlo tree search for any game: UCT with rollouts, or guided by the evaluation."""

from search.mcts import growth, pruning
from search.mcts.searcher import LEAVES, MonteCarlo

KERNELS = [growth.plant, growth.simulate, growth.random_result, pruning.prune]

__all__ = ["KERNELS", "LEAVES", "MonteCarlo"]
