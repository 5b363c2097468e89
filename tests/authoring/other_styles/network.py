import activations
import numpy as np


def gradients(parameters, X, Y):
    errors = activations.softmax(np.dot(parameters["W"], X) + parameters["b"]) - Y
    grads = {"db": errors.mean(1).reshape(-1, 1)}
    grads["dW"] = np.mean([np.outer(e, x) for e, x in zip(errors.T, X.T, strict=True)], axis=0)
    return grads
