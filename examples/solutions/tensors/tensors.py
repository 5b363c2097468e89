"""PyTorch: a loss and a module."""

import torch
from torch import nn


def cross_entropy(scores, labels):
    """The mean cross-entropy, with one example in each row. It must have a gradient."""
    chosen = scores[torch.arange(len(scores)), labels]
    return (torch.logsumexp(scores, dim=1) - chosen).mean()


class Residual(nn.Module):
    """Gives x + relu(linear(x))."""

    def __init__(self, width):
        super().__init__()
        self.linear = nn.Linear(width, width)

    def forward(self, x):
        return x + torch.relu(self.linear(x))
