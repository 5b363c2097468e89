from grader import Code, Exercise

from . import quad

exercise = Exercise("Numerical Integration", sizes={"h": lambda a, b, n: (b - a) / n})


def integrals(rng):
    for n in (2, 4, 6, 8, 10, 16):
        f = Code(f"lambda x: np.exp({rng.uniform(0.5, 1.5):.1f} * x)")
        yield f, round(rng.uniform(-1, 0), 1), round(rng.uniform(1, 2), 1), n


trapezoid = exercise.part("trapezoid", "Trapezoid Rule", 30, quad.trapezoid, integrals)
simpson = exercise.part("simpson", "Simpson's Rule", 40, quad.simpson, integrals)
refine = exercise.part("refine", "Error Estimate", 30, quad.refine, integrals, by_case=True)
