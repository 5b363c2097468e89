import numpy as np

from grader import Code


def walkthrough(walk):
    with walk.step("Integrate the sine"):
        walk.show("area", walk.functions.simpson(Code("np.sin"), 0, np.pi, 8), digits=4)
