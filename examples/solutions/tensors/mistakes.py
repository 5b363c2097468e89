from .exercise import block

block.mistake("relu-last", lambda x, weight, bias: (x + x @ weight.T + bias).relu())
