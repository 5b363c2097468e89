import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def costFunction(theta, X, y):
    h = sigmoid(X @ theta)
    J = -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))
    return J, X.T @ (h - y)


def predict(theta, X):
    return sigmoid(X @ theta) > 0.5


def costFunctionReg(theta, X, y, lambda_):
    h = sigmoid(X @ theta)
    J = -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))
    J += lambda_ / (2 * len(y)) * theta @ theta
    return J, (X.T @ (h - y) + lambda_ * np.r_[0, theta[1:]]) / len(y)
