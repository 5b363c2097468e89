"""The expressions of a student's function, and how values flow from one to the next."""

from typing import Literal

from msgspec import Struct

from grader.model.calls import Place, Text

Role = Literal[
    "literal",  # a number in the code
    "variable",  # a variable is read
    "entrywise",  # an operator that works entry by entry, and so broadcasts its two inputs
    "operation",  # any other operator, call or index
    "changed",  # a variable, just after a statement that changed it
    "looped",  # a variable, just after a loop that changed it
]


class Expression(Struct):
    """A piece of code whose value can be recorded or replaced. It is known by its position."""

    role: Role
    code: Text
    place: Place
    function: Text  # the name of the function that it is in
    inputs: list[int] = []  # its operands; for a variable, all that may have given it its value
    variable: Text = ""  # the variable that gets its value, whole or in part
    is_stored: bool = False  # it is the right-hand side of an assignment
    is_whole: bool = False  # it is all of that variable
    returned: int | None = None  # which of its function's returned values it is
    in_loop: bool = False
    gives_nothing: bool = False  # a call that is made for its effect, such as one that prints
    is_dropped: bool = False  # it stands alone on its line, and has no effect
    number: float | None = None  # the value of a literal
