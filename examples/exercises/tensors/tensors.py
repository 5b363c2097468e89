"""PyTorch: a loss and a module."""

import torch
from torch import nn


def cross_entropy(scores, labels):
    """The mean cross-entropy, with one example in each row. It must have a gradient."""
    raise NotImplementedError  # Replace this line with your code.


class Residual(nn.Module):
    """Gives x + relu(linear(x))."""

    def __init__(self, width):
        super().__init__()
        self.linear = nn.Linear(width, width)

    def forward(self, x):
        raise NotImplementedError  # Replace this line with your code.


# Generated stub 04a6c759. Once you edit this file, it is never overwritten.
