"""A small neural network that gives one number for each row of features, and learns by gradient steps."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

HIDDEN = (64, 64)
Array = NDArray[Any]


class Network:
    """Layers of rectified units. `weights` holds a matrix and then its biases, for each layer."""

    def __init__(self, weights: Sequence[Array]) -> None:
        self.weights = [np.array(part, np.float32) for part in weights]
        self._steps = 0
        self._moments = [np.zeros((2, *part.shape), np.float32) for part in self.weights]

    @classmethod
    def blank(cls, features: int, rng: np.random.Generator) -> "Network":
        """It gives 0 for everything."""
        weights = []
        for inputs, outputs in pairwise((features, *HIDDEN, 1)):
            weights += [rng.normal(0, (2 / inputs) ** 0.5, (inputs, outputs)) * (outputs > 1), np.zeros(outputs)]
        return cls(weights)

    def __call__(self, rows: Array) -> Array:
        return self.layers(rows)[-1][:, 0]

    def layers(self, rows: Array) -> list[Array]:
        """The rows, and what each layer makes of them."""
        layers = [rows]
        for matrix, biases in zip(self.weights[::2], self.weights[1::2], strict=True):
            sums = layers[-1] @ matrix
            sums += biases
            layers.append(sums if len(biases) == 1 else np.maximum(sums, 0, out=sums))
        return layers

    def gradients(self, layers: list[Array], wish: Array) -> list[Array]:
        """Of the sum of `wish` times the outputs, for each part of `weights`."""
        pull, found = wish[:, None].astype(np.float32), []
        for below, matrix in zip(layers[-2::-1], self.weights[-2::-2], strict=True):
            found += [pull.sum(axis=0), below.T @ pull]
            if below is not layers[0]:
                pull = (pull @ matrix.T) * (below > 0)
        return found[::-1]

    def nudge(self, layers: list[Array], wish: Array, rate: float) -> None:
        """One step of Adam, so that each output moves the way that `wish` says."""
        self._steps += 1
        rate *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for part, (mean, square), gradient in zip(
            self.weights, self._moments, self.gradients(layers, wish), strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            part += rate * mean / (np.sqrt(square) + 1e-8)

    def __reduce__(self) -> tuple[object, ...]:
        return Network, (self.weights,)
