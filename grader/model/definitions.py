"""The functions to look for in a submission, and what a backend found."""

from msgspec import Struct

from grader.model.calls import Place, Problem, Text


class Wanted(Struct):
    """A function to look for. With `file`, it is exactly this name in that file."""

    name: str
    arity: int
    file: str | None = None


class Support(Struct):
    """The supplied functions, as a module that a submission may import without having it."""

    name: str = ""
    text: str = ""
    wins: bool = False  # over the functions in the submission's own module of that name
    names: list[str] = []  # of the functions


class Found(Struct):
    """The definition that was chosen for a wanted function."""

    name: Text
    place: Place
    parameters: list[Text] = []
    calls: list[Text] = []  # other wanted functions that it uses
    variables: list[Text] = []  # top-level numbers and arrays that it reads
    loops: bool = False
    idle: bool = False  # it computes nothing, and at most sets up placeholders
    untouched: bool = False  # it is surely still a stub, whatever it gives
    replaced: Place | None = None  # an import that put a library's function in place of its own
    choice: Text = ""  # why this file, when several define the function
    rivals: list[Wanted] = []  # definitions that no rule could put second


class Loaded(Struct, tag=True):
    found: dict[str, Found] = {}
    others: list[Wanted] = []  # functions under other names, when a wanted one is missing
    broken: dict[Text, Problem] = {}  # names whose definition failed
    skipped: list[Problem] = []  # other needed statements that failed
    unreadable: list[Text] = []
    uses_matrix_class: bool = False  # the code speaks of `np.matrix`


class Suspect(Struct):
    """A piece of code that an edit would change."""

    kind: Text
    place: Place
    code: Text
