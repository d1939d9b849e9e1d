"""Train a small network on MCTS's visit counts, with numpy alone, and play it against a level.

python -m bench.training.selfplay connect4 --games 2000 --out games.npz
python learn_policy.py games.npz --level Pawn
"""

import argparse

import numpy as np

from bench.training.selfplay import read_self_play
from uci_engine.env import aec

HIDDEN, BATCH, RATE, MOMENTUM = 256, 128, 0.1, 0.9


class Policy:
    """One hidden layer. The last input is always 1, and serves as its bias."""

    def __init__(self, inputs, actions):
        chance = np.random.default_rng(0)
        self.weights = [
            chance.normal(0, rows**-0.5, (rows, columns)).astype(np.float32)
            for rows, columns in ((inputs + 1, HIDDEN), (HIDDEN, actions))
        ]
        self.speeds = [np.zeros_like(layer) for layer in self.weights]

    def forward(self, observations, masks):
        inputs = np.ones((len(masks), len(self.weights[0])), np.float32)
        inputs[:, :-1] = observations.reshape(len(masks), -1)
        hidden = np.maximum(inputs @ self.weights[0], 0)
        logits = np.where(masks, hidden @ self.weights[1], -np.inf)
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return inputs, hidden, odds / odds.sum(1, keepdims=True)

    def learn(self, examples, rate):
        """A step down the cross-entropy, which it returns."""
        inputs, hidden, chances = self.forward(examples.observations, examples.masks)
        error = (chances - examples.policies) / len(chances)
        gradients = inputs.T @ (error @ self.weights[1].T * (hidden > 0)), hidden.T @ error
        for layer, speed, gradient in zip(self.weights, self.speeds, gradients, strict=True):
            speed[:] = MOMENTUM * speed + gradient
            layer -= rate * speed
        return -(examples.policies * np.log(chances + 1e-9)).sum(1).mean()


def score(policy, game, level, games):
    """The policy's share of the points, taking each side in turn."""
    sides, total = [aec(game, opponent=level, side=side) for side in (0, 1)], 0
    for number in range(games):
        env = sides[number % 2]
        env.reset(seed=number)
        seen, reward, is_over, _, _ = env.last()
        while not is_over:
            env.step(policy.forward(seen["observation"], seen["action_mask"][None])[2].argmax())
            seen, reward, is_over, _, _ = env.last()
        total += (reward + 1) / 2
    return total / games


def main(argv=None):
    parser = argparse.ArgumentParser()
    parser.add_argument("file")
    parser.add_argument("--game", help="its file, if it is not built in")
    parser.add_argument("--level", default="Pawn")
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--games", type=int, default=200)
    options = parser.parse_args(argv)

    data = read_self_play(options.file, options.game)
    policy = Policy(np.prod(data.encoder.shape), data.encoder.actions)
    match = policy, data.encoder.game, options.level, options.games
    print(f"untrained: {score(*match):.0%} against {options.level}")
    for epoch in range(options.epochs):
        rate = RATE * (1 - epoch / options.epochs)
        losses = [policy.learn(examples, rate) for examples in data.batches(BATCH, seed=epoch)]
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.3f}")
    print(f"trained: {score(*match):.0%} against {options.level}")


if __name__ == "__main__":
    main()
