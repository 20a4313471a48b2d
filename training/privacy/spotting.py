"""Trains the spotter: one layer on every token, pooled, then one output. scikit-learn cannot pool, so the steps are written out."""

import numpy as np
from scipy.special import expit

from nightdesk.privacy.features import Spotter

UNITS, EPOCHS, BATCH = 128, 6, 32
RATE, DECAY, DROPPED = 2e-3, 0.05, 0.15


def gradients(parameters, texts, private, chance):
    """Of the cross-entropy on one batch. Each text is an array of its tokens' vectors."""
    weights, biases, votes, offset = parameters
    lengths = np.array([len(text) for text in texts])
    starts, text_of = np.cumsum(lengths) - lengths, np.repeat(np.arange(len(texts)), lengths)
    tokens = np.concatenate(texts)
    tokens *= (chance.random(tokens.shape, np.float32) > DROPPED) / np.float32(1 - DROPPED)
    units = np.maximum(tokens @ weights + biases, 0)
    peaks = np.maximum.reduceat(units, starts)
    pooled = np.hstack([peaks, np.add.reduceat(units, starts) / lengths[:, None]])
    errors = (expit(pooled @ votes + offset) - private) / len(texts)
    shares = (units == peaks[text_of]) * votes[:UNITS] + votes[UNITS:] / lengths[text_of, None]
    blame = np.float32(errors[text_of, None] * shares * (units > 0))
    return tokens.T @ blame, blame.sum(axis=0), pooled.T @ errors, errors.sum(keepdims=True)


def fit_spotter(texts, private):
    """The spotter, and the weights and offset that turn what it pools into log odds. The optimiser is AdamW."""
    chance = np.random.default_rng(0)
    weights, votes = (np.float32(chance.normal(0, 0.05, size)) for size in ((texts[0].shape[1], UNITS), 2 * UNITS))
    parameters = [weights, np.zeros(UNITS, np.float32), votes, np.zeros(1, np.float32)]
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    order = np.concatenate([chance.permutation(len(texts)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH)
    for step, batch in enumerate(batches, 1):
        slopes = gradients(parameters, [texts[n] for n in batch], private[batch], chance)
        for value, mean, square, slope in zip(parameters, means, squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
            value -= RATE * (1 - step / len(batches)) * (move + DECAY * value)
    return Spotter(*parameters[:2]), parameters[2], parameters[3][0]


def cross_validated_spotter(texts, private, folds):
    odds = np.zeros(len(texts))
    for fold in set(folds):
        seen, unseen = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        spotter, votes, offset = fit_spotter([texts[n] for n in seen], private[seen])
        odds[unseen] = [spotter.pooled(texts[n]) @ votes + offset for n in unseen]
    return odds
