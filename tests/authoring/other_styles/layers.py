import numpy as np


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


class Cache:
    def __init__(self, x, W, z):
        self.x, self.W, self.z = x, W, z


def dense_forward(x, W, b):
    z = np.dot(x, W) + b
    cache = [Cache(x, W, z)]
    cache.append(cache)
    return sigmoid(z), cache


def dense_backward(dout, cache):
    kept = cache[0]
    dz = dout * sigmoid(kept.z) * sigmoid(-kept.z)
    return [np.einsum("mk,nk->mn", dz, kept.W), np.einsum("mn,mk->nk", kept.x, dz), sum(dz)]
