import torch
import torch.nn.functional as F


def cross_entropy(scores, labels):
    probabilities = scores.exp() / scores.exp().sum(1, keepdim=True)
    return -probabilities.gather(1, labels[:, None]).log().sum() / labels.numel()


class Residual(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.linear = torch.nn.Linear(width, width)

    def forward(self, x):
        out = F.relu(self.linear(x))
        return out + x
