"""The edits that are tried on a student's function, in the notation of `patterns`.

Each group is named after the slip that it undoes. The first group that fixes a function gives its
hint, so the specific come before the vague.
"""

import re
from collections.abc import Sequence
from itertools import permutations, product

ARITHMETIC = ("+", "-", "*", "/", "**", "@")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
METHODS = ("ravel", "flatten", "transpose", "copy", "sum", "mean", "sort", "reverse", "pop")
TEXT_METHODS = ("lower", "upper", "strip", "isdigit", "isalpha", "isupper", "islower", "isspace")
CHAINS = ("< B <", "<= B <", "< B <=", "<= B <=")
REDUCTIONS = ("sum", "mean", "std", "var", "max", "argmax", "min", "argmin")
SLICES = ("[0]", "[1]", "[-1]", "[1:]", "[2:]", "[:-1]", "[:1]", "[1:-1]", "[:, 0]", "[:, 1:]")
SIMILAR_FUNCTIONS = (
    ("sum", "mean"),
    ("max", "argmax", "min", "argmin"),
    ("std", "var"),
    ("dot", "multiply", "outer"),
    ("zeros", "ones", "eye"),
    ("log", "exp", "log10", "log2", "log1p", "expm1"),
    ("sqrt", "square"),
    ("floor", "ceil", "round"),
    ("plot", "scatter"),
    ("all", "any"),
    ("append", "extend"),
    ("pop", "remove"),
)


def _each(template: str, choices: Sequence[str]) -> list[str]:
    """A rule for each choice, which stands in place of every `{0}`."""
    return [template.format(choice) for choice in choices]


def _swaps(template: str, choices: Sequence[str]) -> list[str]:
    """Rules that put each choice in place of each other one."""
    pairs = permutations(choices, 2)
    return [f"{template.format(old)} -> {template.format(new)}" for old, new in pairs]


def _either_way(first: str, second: str) -> list[str]:
    return [f"{first} -> {second}", f"{second} -> {first}"]


def _brackets() -> list[str]:
    rules = []
    for first, second in product(ARITHMETIC, repeat=2):
        rules += _either_way(f"(A {first} B) {second} C", f"A {first} (B {second} C)")
    for operator in ARITHMETIC:
        rules += _either_way(f"F(A) {operator} B", f"F(A {operator} B)")
        rules += _either_way(f"A {operator} F(B)", f"F(A {operator} B)")
    for operator in ("+", "-", "**"):
        rules += _either_way(f"-A {operator} B", f"-(A {operator} B)")
    return rules + _each("A * B {0} C -> (A {0} C) * B", "+-")


def _axes() -> list[str]:
    rules = ["F(A, axis=K) -> F(A, axis=1 - K)", "F(axis=K) -> F(axis=1 - K)"]
    for name, axis in product(REDUCTIONS, (0, 1)):
        rules += _either_way(f"A.{name}()", f"A.{name}(axis={axis})")
        rules += _either_way(f"A.{name}(B)", f"A.{name}(B, axis={axis})")
    return rules


def _by_one_field() -> list[str]:
    """Items that are compared whole, where one of their fields should decide."""
    rules = []
    for field in (0, 1, -1):
        key = f"key=lambda item: item[{field}]"
        for old, new in [*product(("<", "<="), "<>"), *product((">", ">="), "><")]:
            rules.append(f"A {old} B -> A[{field}] {new} B[{field}]")
        rules += _each(f"{{0}}(A) -> {{0}}(A, {key})", ("max", "min", "sorted"))
        rules.append(f"sorted(A, reverse=B) -> sorted(A, reverse=B, {key})")
        rules.append(f"A.sort() -> A.sort({key})")
        rules.append(f"sorted(A) -> sorted(A, reverse=True, {key})")
        rules.append(f"A.sort() -> A.sort(reverse=True, {key})")
        rules.append(f"A.sort(reverse=B) -> A.sort(reverse=B, {key})")
    return rules


def _similar_functions() -> list[str]:
    rules = _swaps("{0}(A)", ("min", "max")) + _swaps("{0}(A)", ("any", "all"))
    for names in SIMILAR_FUNCTIONS:
        for arguments in ("", "B", "B, C", "B, C, D", "axis=B", "B, axis=C"):
            rules += _swaps(f"A.{{0}}({arguments})", names)
    return rules


RULES: dict[str, list[str]] = {
    "stops-early": ["break -> continue", "break -> pass"],
    "missing-call": _each("N.{0} -> N.{0}()", METHODS) + _each("A.{0} -> A.{0}()", TEXT_METHODS),
    "or-value": [
        *_each("L {0} B in C -> L in C {0} B in C", ("or", "and")),
        "A == (B or C) -> A in (B, C)",
    ],
    "set-order": ["set(A) -> dict.fromkeys(A)"],
    "sort-direction": [
        "sorted(A) -> sorted(A, reverse=True)",
        "sorted(A, key=B) -> sorted(A, key=B, reverse=True)",
        "A.sort() -> A.sort(reverse=True)",
        "A.sort(key=B) -> A.sort(key=B, reverse=True)",
    ],
    "rounds-early": ["np.round(A, K) -> A", "A.round(K) -> A", "round(A, K) -> A"],
    "floor-division": ["A // B -> A / B"],
    "empty-test": [
        "A == () -> len(A) == 0",
        "A == [] -> len(A) == 0",
        "A != () -> len(A) != 0",
        "A != [] -> len(A) != 0",
    ],
    "loop-range": [
        "range(K, A) -> range(A)",
        "range(K, A) -> range(1, A)",
        "range(A) -> range(1, A)",
        "range(A) -> range(A + 1)",
        "range(A) -> range(A - 1)",
        "range(A, B) -> range(A, B + 1)",
        "range(A, B) -> range(A, B - 1)",
        "range(A, B) -> range(A - 1, B - 1)",
        "enumerate(A) -> enumerate(A, 1)",
    ],
    "not-copied": ["N = M -> N = M.copy()"],
    "assignment-reversed": ["N = M -> M = N"],
    "wrong-target": ["N = M -> V = M"],
    "overwritten": ["A = B -> A += B"],
    "added-not-stored": ["A += B -> A = B"],
    "item-not-wrapped": ["A += B -> A += (B,)", "A += F(B) -> A += (B,)"],
    "result-dropped": [
        *_each("N {0} A; -> N = N {0} A", ARITHMETIC),
        "A == B; -> A = B",
        "-A; -> V = V - A",
        "A; -> V = V + A",
        "A; -> V = A",
    ],
    "reshape-for-transpose": [
        "N.reshape(P) -> N.T",
        "N.reshape(P, Q) -> N.T",
        "np.reshape(A, P) -> A.T",
    ],
    "numbers-as-mask": [
        "A.astype(int) -> A.astype(bool)",
        "A[N] -> A[N == 1]",
        "A[N, B] -> A[N == 1, B]",
    ],
    "positions-for-values": ["A.where(B) -> B", "A.where(B)[0] -> B", "A.nonzero(B) -> B"],
    "join-order": _each("A.{0}[B, C] -> A.{0}[C, B]", ("c_", "r_")),
    "row-for-column": [
        "A[K] -> A[:, K]",
        "A[B, C] -> A[C, B]",
        *_either_way("A[B]", "A[:, B]"),
        *_either_way("A[B, :]", "A[:, B]"),
    ],
    "comparison": [*_swaps("A {0} B", COMPARISONS), *_swaps("A {0} C", CHAINS), "A is B -> A == B"],
    "whole-items": _by_one_field(),
    "condition-reversed": ["not A -> A", *_swaps("A {0} B", ("in", "not in"))],
    "true-for-false": _either_way("True", "False"),
    "sign": ["-A -> A", "A - B -> B - A", *_swaps("A {0} B", "+-"), *_swaps("A {0}= B", "+-")],
    "transpose": ["A.T -> A", "A @ B -> A.T @ B", "A @ B -> A @ B.T", "F(A, B) -> F(A.T, B)"],
    "brackets": _brackets(),
    "length-for-count": ["len(A) -> np.sum(A)", "len(np.where(A)) -> np.sum(A)"],
    "wrong-size": [
        "A.shape[K] -> A.shape[1 - K]",
        "len(A) -> A.shape[1]",
        "len(A) -> len(V)",
        "A.size -> len(A)",
        "A.size -> A.shape",
        "A.size -> len(V)",
        "A.shape[K] -> len(V)",
    ],
    "wrong-axis": _axes(),
    "wrong-entries": _each("A{0} -> A", SLICES)
    + _swaps("A{0}", SLICES)
    + _swaps("A[N{0}]", ("", " + 1", " - 1"))
    + ["A[K] -> A[V]", *_either_way("A.pop()", "A.pop(0)")],
    "extra-one": ["A + 1 -> A", "1 + A -> A", "A - 1 -> A"],
    "remainder": [*_swaps("A {0} B", ("%", "//")), "A / B -> A // B", "A / B -> A % B"],
    "operator": _swaps("A {0} B", ARITHMETIC)
    + _swaps("A {0}= B", "+-*/")
    + ["A = B -> A -= B"]
    + _swaps("A {0} B", ("and", "or"))
    + _swaps("A {0} B", "&|"),
    "operand-order": [*_each("A {0} B -> B {0} A", ("/", "**", "@")), "A.dot(B) -> B.dot(A)"],
    "call-order": [
        "F(A, B) -> F(B, A)",
        "F(A, B, C) -> F(A, C, B)",
        "F([A, B]) -> F([B, A])",
        "return A, B -> return B, A",
    ],
    "wrong-function": _similar_functions(),
    "extra-condition": _each("A {0} B -> A", ("and", "or")) + _each("A {0} B -> B", ("and", "or")),
    "wrong-end": ["A + B -> B + A", "N += A -> N = A + N", "A.append(B) -> A.insert(0, B)"],
    "wrapped-item": ["[A] -> A", "(A,) -> A"],
    "wrong-number": ["K -> K + 1", "K -> K - 1", "K -> 1 / K", "K -> 0", "K -> 0.5"],
    "start-value": ["N = K -> N = float('inf')", "N = K -> N = -float('inf')"],
    "extra-step": [
        "F(A) -> A",
        "A = B -> pass",
        "F(A, dtype=B) -> F(A)",
        "A.astype(B) -> A",
        *_each("A {0}= B -> pass", "+-*/"),
    ],
    "wrong-variable": ["N -> V"],
    "position-for-item": [
        *_each("N {0} A -> V[N] {0} A", COMPARISONS),
        *_each("A {0} N -> A {0} V[N]", (*COMPARISONS, "+=", "=")),
        "A.append(N) -> A.append(V[N])",
        "[N] -> [V[N]]",
    ],
    "item-for-position": ["A[N] -> N"],
    "keys-for-values": ["N -> N.values()", *_each("{0}(N) -> {0}(N, key=N.get)", ("max", "min"))],
    "letter-case": ["N -> N.lower()"],
    "extra-term": _each("A {0} B -> A", ARITHMETIC[:5]) + _each("A {0} B -> B", ARITHMETIC[:5]),
    "missing-division": ["A = B -> A = B / V", "return A -> return A / V"],
    "missing-sign": ["F(A) -> F(-A)", "F(A) -> -F(A)"],
    "missing-entries": ["N -> N[1:]", "N -> N[V]", "N -> N[0]", "N -> N[:, 1:]"],
    "whole-tuple": _each("F({0}) -> F({0})[0]", ("A, B, C", "A, B, C, D")),
    "missing-one": ["N -> N + 1", "N -> N - 1", "return F(A) -> return F(A) + 1"],
    "missing-step": [
        "N -> 1 - N",
        "N -> N ** 2",
        *_each("N -> np.{0}(N)", ("log", "exp", "sum", "sqrt", "abs")),
    ],
}

# Where one of these fixes a function, moving a statement often does too, but says less.
BEFORE_MOVES = ("not-copied",)

# Making one of these at every place at once would be a different program, not a repeated slip.
NEVER_REPEATED = (
    "wrong-target",
    "wrong-variable",
    "missing-division",
    "missing-entries",
    "result-dropped",
    "keys-for-values",
)

# These are not tried on code for arrays, where they would only cost time.
PLAIN_ONLY = (
    "whole-items",
    "or-value",
    "set-order",
    "sort-direction",
    "extra-condition",
    "remainder",
    "wrong-end",
    "wrapped-item",
    "start-value",
    "position-for-item",
    "item-for-position",
    "keys-for-values",
    "letter-case",
)

# Nor is a power, except for a product: in a loop over whole numbers it soon takes all of the time.
_ARRAYS_ONLY = re.compile(
    r"^A [-+/] B -> A \*\* B|N \*\* 2|@|\.T\b|np\.|\.shape|\[:, |== 1|\[C, B\]"
)
WITH_ARRAYS = {kind: rules for kind, rules in RULES.items() if kind not in PLAIN_ONLY}
WITHOUT_ARRAYS: dict[str, list[str]] = {}
for _kind, _rules in RULES.items():
    WITHOUT_ARRAYS[_kind] = [rule for rule in _rules if not _ARRAYS_ONLY.search(rule)]
