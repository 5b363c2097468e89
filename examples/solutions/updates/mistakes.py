from .exercise import momentum


def plain_descent(w, dw, config):
    config["velocity"] = -config["learning_rate"] * dw
    return w + config["velocity"]


momentum.mistake("no-momentum", plain_descent)
