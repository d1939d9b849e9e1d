"""The trainer's gradient against finite differences of the same network with nothing rounded."""

import numpy as np
import pytest

from bench.training.chess.samples import FEATURES, examples_of, fields_of
from bench.training.heads import SCORE_SPREAD, float_heads
from bench.training.model import Model
from bench.training.trainer import Trainer
from eval.nnue.heads import Heads
from tests.bench.training.samples import board_of, walked
from tests.chess_games import network_rows


def features_of(samples, buckets):
    features = np.zeros((len(samples), 2, 768 * buckets))
    for index, board in enumerate(map(board_of, fields_of(samples))):
        for half, rows in enumerate(network_rows(FEATURES.buckets(buckets), board)):
            features[index, half, rows] = 1
    return features


def smooth_loss(parts, features, samples):
    inputs, biases, *rest = parts
    head = Heads(*(array[(samples["pieces"] - 1) // 4] for array in rest))
    sums = (features @ inputs.reshape(features.shape[-1], -1) + biases).clip(0, 1)
    products = sums.reshape(len(sums), 2, 2, -1).prod(axis=2).reshape(len(sums), -1)
    first = np.einsum("si,sio->so", products, head.first_weights) + head.first_biases
    clipped = np.hstack([first.clip(0, 1), first.clip(0, 1) ** 2])
    second = np.einsum("si,sio->so", clipped, head.second_weights) + head.second_biases
    output = (second.clip(0, 1) * head.last_weights).sum(axis=1) + first[:, 0] + head.last_biases
    guess, target = (1 / (1 + np.exp(-x / SCORE_SPREAD)) for x in (200 * output, samples["score"]))
    return ((guess - target) ** 2).sum()


def test_the_gradient_is_the_slope_of_the_loss():
    samples, model = walked(2)[:150], Model(FEATURES, 512, 2, 1)
    fields_of(samples)["score"] = np.random.default_rng(1).integers(-100, 400, len(samples))
    float_heads(model.heads.weights).last_weights[:] *= 10
    model = Model.of_network(FEATURES, model.quantised(), 2)
    trainer = Trainer(model, 2)
    trainer.run(np.array_split(examples_of(samples), 2).__getitem__, learn=True)
    inputs, biases, heads = (optimiser.gradients.sum(axis=0) for optimiser in trainer.optimisers)
    gradients = inputs, biases, *vars(float_heads(heads)).values()
    parts = (
        model.rows.weights,
        model.biases.weights,
        *vars(float_heads(model.heads.weights)).values(),
    )
    parts, features = [part.astype(float) for part in parts], features_of(samples, 2)

    for index, gradient in enumerate(gradients):
        # Long enough to pass over the corners at which clipping begins, as rounding does.
        direction, losses = 1e-3 * gradient / abs(gradient).max(), []
        for sign in (1, -1):
            moved = [*parts[:index], parts[index] + sign * direction, *parts[index + 1 :]]
            losses.append(smooth_loss(moved, features, fields_of(samples)))
        slope = (losses[0] - losses[1]) / 2
        assert slope == pytest.approx((gradient * direction).sum(), rel=0.03), index


def test_learning_from_some_samples_points_the_same_way_as_from_all():
    samples, model = walked(40), Model(FEATURES, 256, 1, 1)
    fields_of(samples)["score"] = 3 * fields_of(samples)["pieces"] - 40
    gradients = []
    for least_slope, thinning in ((0, 1), (0.04, 3)):
        trainer = Trainer(model, 1, 0, least_slope, thinning)
        trainer.run(lambda _: examples_of(samples), learn=True)
        gradients.append(trainer.optimisers[0].gradients.ravel())
    exact, sampled = gradients
    assert 0 < np.linalg.norm(sampled - exact) < 0.2 * np.linalg.norm(exact)
