"""Which items hang together through pairs."""

import numpy as np

from physics.support.arrays import Array


def connect(count: int, first: Array, second: Array) -> Array:
    """Label each item with the lowest one that it is connected to."""
    label = np.arange(count)
    while (label[first] != label[second]).any():
        low, high = np.minimum(label[first], label[second]), np.maximum(label[first], label[second])
        np.minimum.at(label, high, low)
        while (label[label] != label).any():
            label = label[label]
    return label
