"""A small neural network (a multilayer perceptron) that learns by gradient steps."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Network:
    """Layers of rectified linear units. `weights` holds a matrix and then its biases, for each layer."""

    def __init__(self, weights: Sequence[Array]) -> None:
        self.weights = [np.array(part, np.float32) for part in weights]
        self._steps = 0
        self._moments = [np.zeros((2, *part.shape), np.float32) for part in self.weights]

    @classmethod
    def blank(
        cls, inputs: int, rng: np.random.Generator, hidden: Sequence[int] = (64, 64), outputs: int = 1
    ) -> "Network":
        """An untaught network, which gives 0 for everything."""
        weights = []
        for below, above in pairwise((inputs, *hidden)):
            weights += [rng.normal(0, (2 / below) ** 0.5, (below, above)), np.zeros(above)]
        return cls([*weights, np.zeros((hidden[-1], outputs)), np.zeros(outputs)])

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path) as file:
            return cls([file[name] for name in file.files])

    def save(self, path: Path) -> None:
        np.savez_compressed(path, *(part.astype(np.float16) for part in self.weights))

    def __call__(self, rows: Array) -> Array:
        """The first output for each row of inputs."""
        return self.layers(rows)[-1][:, 0]

    def layers(self, rows: Array) -> list[Array]:
        """The rows, then each layer's activations, and last the outputs. Inputs that short rows lack count as 0."""
        layers = [rows]
        for matrix, biases in zip(self.weights[::2], self.weights[1::2], strict=True):
            sums = layers[-1] @ matrix[: layers[-1].shape[1]]
            sums += biases
            layers.append(sums if biases is self.weights[-1] else np.maximum(sums, 0, out=sums))
        return layers

    def gradients(self, layers: list[Array], slopes: Array) -> list[Array]:
        """By backpropagation, the gradient for each part of `weights` of the sum of `slopes` times the outputs."""
        slopes, found = slopes.reshape(len(slopes), -1).astype(np.float32), []
        for below, matrix in zip(layers[-2::-1], self.weights[-2::-2], strict=True):
            found += [slopes.sum(axis=0), below.T @ slopes]
            if below is not layers[0]:
                slopes = (slopes @ matrix.T) * (below > 0)
        return found[::-1]

    def step(self, layers: list[Array], slopes: Array, rate: float) -> None:
        """One step of Adam uphill. `slopes` is the objective's gradient with respect to the outputs in `layers`."""
        self._steps += 1
        rate *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        gradients = self.gradients(layers, slopes)
        for part, (mean, square), gradient in zip(self.weights, self._moments, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            part += rate * mean / (np.sqrt(square) + 1e-8)

    def __reduce__(self) -> tuple[object, ...]:
        return Network, (self.weights,)
