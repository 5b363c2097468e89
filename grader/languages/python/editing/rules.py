"""The edits, as "pattern -> replacement". Each group is named after the slip that it undoes.

In a pattern, A, B and C stand for any expression, N for a variable, K for a number, and F for
whatever is called. In a replacement, V stands for each of the function's variables in turn. The
first group that cures a function gives its hint, so the specific come before the vague.
"""

from itertools import permutations, product

ARITHMETIC = ("+", "-", "*", "/", "**", "@")
ALIKE = (
    *("sum mean", "max argmax min argmin", "std var", "dot multiply outer", "zeros ones eye"),
    *(
        "log exp log10 log2 log1p expm1",
        "sqrt square",
        "floor ceil round",
        "plot scatter",
        "all any",
    ),
)
ALIKE_PAIRS = [pair for names in ALIKE for pair in permutations(names.split(), 2)]
SLICES = ("", "[0]", "[1]", "[-1]", "[1:]", "[2:]", "[:-1]", "[:1]", "[1:-1]", "[:, 0]", "[:, 1:]")


def _both_ways(*rules: str) -> list[str]:
    return [*rules, *(" -> ".join(rule.split(" -> ")[::-1]) for rule in rules)]


RULES: dict[str, list[str]] = {
    "stops-early": ["break -> continue", "break -> pass"],
    "floor-division": ["A // B -> A / B"],
    "loop-range": [
        *("range(K, A) -> range(A)", "range(K, A) -> range(1, A)", "range(A) -> range(1, A)"),
        *("range(A) -> range(A + 1)", "range(A, B) -> range(A, B + 1)", "range(A) -> range(A - 1)"),
        *("range(A, B) -> range(A, B - 1)", "range(A, B) -> range(A - 1, B - 1)"),
        "enumerate(A) -> enumerate(A, 1)",
    ],
    "overwritten": ["A = B -> A += B"],
    "added-not-stored": ["A += B -> A = B"],
    "result-dropped": [
        *(f"N {op} A; -> N = N {op} A" for op in ARITHMETIC),
        *("A == B; -> A = B", "-A; -> V = V - A", "A; -> V = V + A", "A; -> V = A"),
    ],
    "reshape-for-transpose": [
        *(f"A.reshape({shape}) -> A.T" for shape in ("B", "B, C")),
        "np.reshape(A, B) -> A.T",
    ],
    "numbers-as-mask": [
        "A.astype(int) -> A.astype(bool)",
        "A[N] -> A[N == 1]",
        "A[N, B] -> A[N == 1, B]",
    ],
    "positions-for-values": ["A.where(B) -> B", "A.where(B)[0] -> B", "A.nonzero(B) -> B"],
    "join-order": [f"A.{join}[B, C] -> A.{join}[C, B]" for join in ("c_", "r_")],
    "row-for-column": [
        "A[K] -> A[:, K]",
        *_both_ways("A[B] -> A[:, B]", "A[B, :] -> A[:, B]"),
        "A[B, C] -> A[C, B]",
    ],
    "comparison": [
        f"A {old} B -> A {new} B"
        for old, new in permutations(("<", "<=", ">", ">=", "==", "!="), 2)
    ],
    "sign": ["-A -> A", "A - B -> B - A", *_both_ways("A - B -> A + B", "A -= B -> A += B")],
    "transpose": ["A.T -> A", "A @ B -> A.T @ B", "A @ B -> A @ B.T", "F(A, B) -> F(A.T, B)"],
    "brackets": [
        *_both_ways(
            *(
                f"(A {first} B) {second} C -> A {first} (B {second} C)"
                for first, second in product(ARITHMETIC, repeat=2)
            ),
            *(f"F(A) {op} B -> F(A {op} B)" for op in ARITHMETIC),
            *(f"A {op} F(B) -> F(A {op} B)" for op in ARITHMETIC),
            *(f"-A {op} B -> -(A {op} B)" for op in ("+", "-", "**")),
        ),
        *(f"A * B {op} C -> (A {op} C) * B" for op in "+-"),
    ],
    "fixed-number": ["K -> len(V)", "K -> V.shape[1]"],
    "wrong-size": [
        *("A.shape[K] -> A.shape[1 - K]", "len(A) -> A.shape[1]", "len(A) -> len(V)"),
        *("A.size -> len(A)", "A.size -> len(V)", "A.shape[K] -> len(V)"),
    ],
    "wrong-axis": [
        "F(A, axis=K) -> F(A, axis=1 - K)",
        "F(axis=K) -> F(axis=1 - K)",
        *_both_ways(
            *(
                f"A.{name}({inner}) -> A.{name}({inner}axis={axis})"
                for name in ("sum", "mean", "std", "var", "max", "argmax", "min", "argmin")
                for inner, axis in product(("", "B, "), (0, 1))
            )
        ),
    ],
    "wrong-entries": [
        *(f"A{old} -> A{new}" for old, new in permutations(SLICES, 2) if old),
        *(f"A[N{old}] -> A[N{new}]" for old, new in permutations(("", " + 1", " - 1"), 2)),
        "A[K] -> A[V]",
    ],
    "extra-one": ["A + 1 -> A", "1 + A -> A", "A - 1 -> A"],
    "operator": [
        *(f"A {old} B -> A {new} B" for old, new in permutations(ARITHMETIC, 2)),
        *(f"A {old}= B -> A {new}= B" for old, new in permutations("+-*/", 2)),
        *_both_ways("A and B -> A or B", "A & B -> A | B"),
    ],
    "operand-order": [
        *(f"A {op} B -> B {op} A" for op in ("/", "**", "@")),
        "A.dot(B) -> B.dot(A)",
    ],
    "call-order": [
        "F(A, B) -> F(B, A)",
        "F(A, B, C) -> F(A, C, B)",
        "F([A, B]) -> F([B, A])",
        "return A, B -> return B, A",
    ],
    "wrong-function": [
        f"A.{old}({inner}) -> A.{new}({inner})"
        for old, new in ALIKE_PAIRS
        for inner in ("", "B", "B, C", "B, C, D", "axis=B", "B, axis=C")
    ],
    "wrong-number": ["K -> K + 1", "K -> K - 1", "K -> 1 / K", "K -> 0", "K -> 0.5"],
    "extra-step": [
        *("F(A) -> A", "A = B -> pass", "F(A, dtype=B) -> F(A)", "A.astype(B) -> A"),
        *(f"A {op}= B -> pass" for op in "+-*/"),
    ],
    "wrong-variable": ["N -> V"],
    "extra-term": [f"A {op} B -> {kept}" for op, kept in product(ARITHMETIC[:5], "AB")],
    "missing-division": ["A = B -> A = B / V", "return A -> return A / V"],
    "missing-sign": ["F(A) -> F(-A)", "F(A) -> -F(A)"],
    "missing-entries": ["N -> N[1:]", "N -> N[V]", "N -> N[0]", "N -> N[:, 1:]"],
    "whole-tuple": [f"F({inner}) -> F({inner})[0]" for inner in ("A, B, C", "A, B, C, D")],
    "missing-one": ["N -> N + 1", "N -> N - 1"],
    "missing-step": [
        "N -> 1 - N",
        "N -> N ** 2",
        *(f"N -> np.{name}(N)" for name in ("log", "exp", "sum", "sqrt", "abs")),
    ],
}
