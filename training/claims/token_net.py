"""Trains a small net that reads each token's vector: filters, the maximum of each over the sentence, two more layers."""

import numpy as np

FILTERS, HIDDEN, MAX_TOKENS = 128, 32, 24
EPOCHS, BATCH, RATE, DECAY, DROPPED = 14, 64, 0.003, 0.05, 0.25


def gradients(parameters, tokens, truth, chance):
    filters, filter_biases, hidden, hidden_biases, out, out_bias = parameters

    def dropout(*shape):
        return np.float32(chance.random(shape) > DROPPED) / np.float32(1 - DROPPED)

    size, _, width = tokens.shape
    flat = (tokens * dropout(size, 1, width)).reshape(-1, width)
    responses = (flat @ filters).reshape(size, -1, FILTERS) + filter_biases
    kept = dropout(size, FILTERS)
    pooled = np.maximum(responses.max(axis=1), 0) * kept
    inner = np.maximum(pooled @ hidden + hidden_biases, 0)
    error = (1 / (1 + np.exp(-np.clip(inner @ out + out_bias, -30, 30))) - truth[:, None]) / size
    at_inner = error @ out.T * (inner > 0)
    at_pooled = at_inner @ hidden.T * kept * (pooled > 0)
    at_responses = np.zeros_like(responses)
    np.put_along_axis(at_responses, responses.argmax(axis=1)[:, None], at_pooled[:, None], axis=1)
    steps = [(flat, at_responses.reshape(-1, FILTERS)), (pooled, at_inner), (inner, error)]
    return [part for given, wrong in steps for part in (given.T @ wrong, wrong.sum(axis=0))]


def fit(sentences, truth):
    """The three layers' weights and biases, by Adam with weight decay."""
    chance, truth = np.random.default_rng(0), np.float32(truth)
    # Repeating the last token changes no maximum.
    tokens = np.array([each[np.minimum(np.arange(MAX_TOKENS), len(each) - 1)] for each in sentences])
    shapes = [(tokens.shape[2], FILTERS), (FILTERS, HIDDEN), (HIDDEN, 1)]
    parameters = [np.float32(p) for shape in shapes for p in (chance.normal(0, 0.07, shape), np.zeros(shape[1]))]
    means, squares = ([np.zeros_like(p) for p in parameters] for _ in range(2))
    orders = [chance.permutation(len(tokens)) for _ in range(EPOCHS)]
    batches = [batch for order in orders for batch in np.array_split(order, len(order) // BATCH)]
    for step, batch in enumerate(batches):
        rate = RATE * (1 - step / len(batches))
        for n, gradient in enumerate(gradients(parameters, tokens[batch], truth[batch], chance)):
            means[n] = 0.9 * means[n] + 0.1 * gradient
            squares[n] = 0.99 * squares[n] + 0.01 * gradient**2
            parameters[n] -= rate * (means[n] / (np.sqrt(squares[n]) + 1e-7) + DECAY * parameters[n])
    return list(zip(parameters[::2], parameters[1::2], strict=True))
