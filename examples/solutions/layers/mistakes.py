from .exercise import backward

backward.mistake("no-slope", lambda x, W, dout: (dout @ W.T, x.T @ dout, dout.sum(axis=0)))
