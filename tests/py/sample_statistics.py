"""The statistics by which the tests judge samplers."""

import math

import numpy as np


def doubles(tensor):
    return tensor.double().numpy().ravel()


def distance_from_uniform(fractions):
    """Kolmogorov's statistic, which stays below 2.7."""
    count = len(fractions)
    return np.abs(np.sort(fractions) - (np.arange(count) + 0.5) / count).max() * count**0.5


def normal_cdf(values):
    return (1 + np.vectorize(math.erf)(values / 2**0.5)) / 2


def worst_deviation(indices, probabilities):
    """Of any index's count, in standard deviations. It stays below 5.5."""
    p = np.asarray(probabilities, float) / np.sum(probabilities)
    counts = np.bincount(np.ravel(indices), minlength=len(p))
    spread = np.sqrt(np.size(indices) * p * (1 - p)) + 1e-9
    return (np.abs(counts - np.size(indices) * p) / spread).max()


def gamma_cdf(concentration, x):
    total, term, n = np.ones_like(x), np.ones_like(x), 0
    while (term > 1e-17 * total).any():
        n += 1
        term = term * x / (concentration + n)
        total += term
    return total * np.exp(concentration * np.log(x) - x - math.lgamma(concentration + 1))
