"""Names the cause of an exception or a syntax error, from Python's and NumPy's own messages."""

import re
import sys
import unicodedata
from typing import Any

from grader.model.calls import Problem
from grader.model.finding import Finding

# Each table is searched in order. The last group of a pattern, if any, is the hint's `name`.

# These are looked for in the line of a syntax error.
HABITS = {
    "python2-print": r"(?:^|:\s*)(print) +[^\s(=]",
    "python2-syntax": r"^[^#'\"]*(<>)|^(except [\w.]+, *\w+):",
    "magic": r"^([%!]+[a-z]\w*)",
    "lambda-name": r"\b(lambda)\s*(?:[,)*/=+-]|$)",
    "missing-times": (
        r"^[^#'\"]*?(?<![\w.])((?!0[xob]|[\d.]+(?:e[-+\d]|j\b))\d[\d.]*[A-Za-z]\w*)"
        r"|^[^#'\"]*?(\([^()]*\)(?!(?:if|else|for|in|and|or|not|is|as)\b)[A-Za-z][\w.]*)"
    ),
    "octave-operator": r"[A-Za-z_)\]]\w*\s*(\.[*/^])",
    "octave-index": r"^(?!def |.*lambda\b).*?(\w+\([^()\[\]{}]*:[^()\[\]{}]*\))",
    "octave-transpose": r"^[^'\"#]*?(\w*[\w)\]]')\s*(?:[*@.)/;,+-]|$)",
    "octave-keyword": r"^(end\w*|function|%)(?:\s|;|$)",
    "unfinished-line": r"^[\w\[\], :.]+?\s*([-+*/]?=)\s*(?:#.*)?$",
}

# These are looked for in the message of a syntax error.
SYNTAX_MESSAGES = {
    "unclosed-bracket": r"'(.)' was never closed",
    "empty-block": r"expected an indented block after .* on line (\d+)",
    "indentation": r"unexpected indent|unindent does not match|inconsistent use of tabs",
}

# These are looked for in "Type: message", then a line break, then the line of code.
EXCEPTIONS = {
    "recursion": r"^RecursionError",
    "leftover-raise": r"^NotImplementedError",
    "memory": r"^MemoryError",
    "missing-package": r"^ModuleNotFoundError: No module named '([\w.]+)'",
    "file-access": r"^(?:FileNotFoundError|PermissionError|OSError: .* not found)",
    "zero-division": r"^ZeroDivisionError",
    "python2-name": (
        r"^NameError: name '(xrange|raw_input|unicode|basestring|long|reduce|cmp)'"
        r"|^AttributeError: 'dict' .* '(has_key|iteritems|iterkeys|itervalues)'"
    ),
    "table-method": r"'numpy.ndarray' .* attribute '(values|i?loc|columns|to_numpy|as_matrix)'",
    "removed-name": (
        r"^AttributeError: module 'numpy' has no attribute '(float|int|object|asscalar|product)'"
        r"|^AttributeError: `np\.(\w+)` was removed"
        r"|^AttributeError: '(?:DataFrame|Series)' .* '(as_matrix|ix|append)'"
    ),
    "not-in-module": r"^AttributeError: module '(?:numpy|math|scipy).*' has no attribute '(\w+)'",
    "indexed-function": r"'(?:function|numpy.ufunc|numpy._ArrayFunction\w+)' object is not subscr",
    "flat-start": r"'x0' must only have one dimension",
    "none-value": r"^(?:TypeError|AttributeError): .*NoneType",
    "method-not-called": r"^(?:Type|Attribute)Error: .*(?:builtin_function_or_method|'method')",
    "caret-power": r"bitwise_xor|for \^",
    "mask-brackets": r"bitwise_(?:and|or)",
    "shape-brackets": r"Cannot interpret '\d+' as a data type.*\n.*\b(zeros|ones|empty)\(",
    "join-brackets": (
        r"^TypeError: (?:only integer scalar|.*takes 1 positional|.*interpreted as an integer).*\n"
        r".*\b(concatenate|hstack|vstack|column_stack)\((?![(\[])"
    ),
    "join-dimensions": r"must have same number of dimensions",
    "join-sizes": r"dimensions except for the concatenation axis must match",
    "reshape-size": r"cannot reshape array of size",
    "scalar-function": r"only (?:length-1|size-1|0-dimensional) arrays can be converted",
    "loop-over-number": r"'int' object is not iterable.*\n(?:for|.*\bfor) .* in (?:len\(|\w+:)",
    "range-of-items": r"'(list|tuple|str)' object cannot be interpreted as an integer.*\n.*range\(",
    "tuple-unchangeable": (
        r"'(tuple|str)' object (?:does(?: not|n't) support item"
        r"|has no attribute '(?:append|remove|sort|insert|pop|extend|reverse)')"
    ),
    "join-kinds": r"can only concatenate (list|tuple) \(not|'int' object is not iterable.*\n.*\+=",
    "compare-kinds": r"not supported between instances of",
    "sort-key": r"sort\(\) takes no positional|sorted expected 1 argument",
    "item-not-there": r"\.(remove|index)\(x\): x not in| is not in list",
    "no-items": r"(max|min)\(\) (?:arg is an empty|iterable argument is empty)|(pop) from empty",
    "number-as-array": r"'(?:float|int)' (?:object )?(?:has no|is not [si])|iteration over a 0-d",
    "array-condition": r"truth value of an array",
    "called-array": r"'(?:numpy\.\w+|int|float|tuple|list)' object is not callable",
    "matrix-product": r"matmul: |not aligned",
    "broadcast": r"^ValueError: .*broadcast",
    "list-growth": r"list assignment index",
    "matrix-inverse": r"^LinAlgError.*(?:two-dimensional|square)",
    "list-index": r"^IndexError: (list|tuple|string|pop) index out of range",
    "too-many-indices": r"too many indices|invalid index to scalar",
    "index-range": r"out of bounds|index out of range",
    "float-index": r"be (?:of )?integer|only integers, slices|float\d*' object cannot be interp",
    "list-arithmetic": r"multiply sequence|operand type.*'(?:list|tuple)'",
    "uneven-items": r"inhomogeneous",
    "array-in-entry": r"setting an array element with a sequence",
    "variable-hides-function": r"^UnboundLocalError.*?'(\w+)'.*\n.*(?<![\w.])\1\(",
    "not-assigned-yet": r"^UnboundLocalError.*?'(\w+)'",
    "undefined-name": r"^NameError.*?'(\w+)'",
}
# What a wrong argument can raise. A missing name or a full stack is no fault of the call.
BAD_ARGUMENT = (
    "TypeError",
    "ValueError",
    "IndexError",
    "KeyError",
    "AttributeError",
    "LinAlgError",
)
# The obvious fix for code that older versions ran: a pattern in its line, and the replacement.
PATCHES = {
    ("python2-name", "xrange"): (r"\bxrange\b", "range"),
    ("python2-name", "iteritems"): (r"\.iteritems\b", ".items"),
    ("removed-name", "as_matrix"): (r"\.as_matrix\b", ".to_numpy"),
    ("removed-name", "float"): (r"\b(?:np|numpy)\.float\b", "float"),
    ("removed-name", "int"): (r"\b(?:np|numpy)\.int\b", "int"),
    ("removed-name", "mat"): (r"\.mat\(", ".asmatrix("),
    ("table-method", "values"): (r"\.values\b(?!\()", ""),
    ("table-method", "as_matrix"): (r"\.as_matrix\(\)", ""),
    ("table-method", "to_numpy"): (r"\.to_numpy\(\)", ""),
    ("flat-start", ""): (r"(minimize\([\w =]+, *(?:x0 *= *)?\w+)(?=,)", r"\1.ravel()"),
}
# Look-alikes that Unicode's own normal form does not turn into ASCII.
_LOOK_ALIKES = {
    "\N{LEFT SINGLE QUOTATION MARK}": "'",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "\N{LEFT DOUBLE QUOTATION MARK}": '"',
    "\N{RIGHT DOUBLE QUOTATION MARK}": '"',
    "\N{MINUS SIGN}": "-",
    "\N{EN DASH}": "-",
    "\N{EM DASH}": "-",
    "\N{MULTIPLICATION SIGN}": "*",
    "\N{IDEOGRAPHIC FULL STOP}": ".",
}


def name_problem(problem: Problem) -> Finding:
    """Its facts are the `problem`, the `name` that the pattern picked out, and `bad_argument`."""
    facts = {"problem": problem, "name": "", "bad_argument": problem.type in BAD_ARGUMENT}
    if problem.type == "NoDebugger":
        return Finding("breakpoint", facts, problem.place)
    if problem.type == "NewerSyntaxError":
        running = f"{sys.version_info.major}.{sys.version_info.minor}"
        return Finding("newer-python", facts | {"running": running}, problem.place)
    line = problem.place.text if problem.place else ""
    if problem.kind == "syntax":
        found = _pasted_character(problem) or _search(HABITS, line)
        found = found or _search(SYNTAX_MESSAGES, problem.message)
    elif problem.type == "TypeError" and not problem.inside and "positional arg" in problem.message:
        return Finding("argument-count", facts)
    elif problem.type == "TypeError" and problem.name:
        found = "hidden-name", {"bad_argument": False}
    else:
        message = " ".join(problem.message.split())
        found = _search(EXCEPTIONS, f"{problem.type}: {message}\n{line}")

    id, more = found or (problem.kind, {})
    if id == "broadcast" and _is_flat_beside_matrix(problem.message):
        id = "flat-beside-matrix"
    if id == "broadcast":  # of the flat vectors that did not fit
        more["lengths"] = [int(n) for n in re.findall(r"\((\d{1,9}),\)", problem.message)]
    if (id, more.get("name")) in PATCHES:
        more["patch"] = PATCHES[id, more["name"]]
    return Finding(id, facts | more, problem.place)


def _is_flat_beside_matrix(message: str) -> bool:
    """Whether one of the two shapes is the other, flattened."""
    flat = re.search(r"together with .*\((\d{1,9}),\)", message)
    matrix = re.search(r"together with .*\((\d{1,9}),(\d{1,9})\)", message)
    return bool(flat and matrix and int(flat[1]) == int(matrix[1]) * int(matrix[2]))


def _search(patterns: dict[str, str], text: str) -> tuple[str, dict[str, Any]] | None:
    for id, pattern in patterns.items():
        match = re.search(pattern, text)
        if match:
            return id, {"name": match[match.lastindex] if match.lastindex else ""}
    return None


def _pasted_character(problem: Problem) -> tuple[str, dict[str, Any]] | None:
    match = re.search(r"invalid (?:non-printable )?character .*U\+([0-9A-F]{4,5})", problem.message)
    if not match:
        return None
    character = chr(int(match[1], 16))
    twin = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
    return "pasted-punctuation", {
        "name": character if character.isprintable() else "",
        "code_point": match[1],
        "twin": twin if twin.isascii() else "",
    }
