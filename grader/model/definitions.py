"""The functions to look for in a submission, and what a backend found."""

from typing import Literal

from msgspec import Struct

from grader.model.calls import Place, Problem, Text

# What can decide between definitions in several files.
Criterion = Literal[
    "is-function",
    "not-old",
    "started",
    "live",
    "arguments",
    "named-after-function",
    "named-after-exercise",
    "imported",
    "most-functions",
    "first-by-name",
]


def spelling(name: str) -> str:
    """Names match whatever their case and underscores."""
    return name.replace("_", "").lower()


LOOPS = "loops"  # what a part may forbid, besides the dotted names of libraries


class Scenario(Struct):
    """An author's function that calls the submission's. Only a worker runs it."""

    source: str
    uses: list[str]  # the submission's top-level functions and classes that it names
    about: list[str]  # the functions and methods that it is the first to grade; the main one last


class Wanted(Struct):
    """A function to look for. With `file`, it is exactly this name in that file."""

    name: str
    arity: int
    file: str | None = None
    scenario: Scenario | None = None  # then the name is the scenario's
    forbidden: list[str] = []  # what to look for in its code
    required: int = 0  # how many of its parameters have no default, where that is known
    defined_as: str = ""  # its name in that file, where `name` must tell it from a namesake

    @property
    def own_name(self) -> str:
        """The name that the student's definition has."""
        return self.defined_as or self.name


class Support(Struct):
    """The supplied functions, as a module that a submission may import without having it."""

    name: str = ""
    text: str = ""
    wins: bool = False  # over the functions in the submission's own module of that name
    names: list[str] = []  # of the functions
    files: dict[str, str] = {}  # what is supplied in other languages, such as "octave/sigmoid.m"
    packages: list[str] = []  # that the exercise needs, by their names in an import
    stub: str = ""  # the file that students start from
    modules: dict[str, str] = {}  # the text of each helper module, by its file's name
    data: dict[str, bytes] = {}  # files that graded code may read, by their paths in `data/`


class Choice(Struct):
    """Why a definition was graded, when other files have one too."""

    rule: Criterion
    others: list[Text]  # the first few of those files


class Unreadable(Struct):
    """A file of code that could not be read. `reason` is the id of its SubmissionError."""

    reason: Literal["not-utf8", "broken-notebook", "notebook-conflict", "too-much-code"]
    file: Text
    detail: Text = ""


class ForbiddenUse(Struct):
    """A place where the code uses something that a part forbids."""

    what: Text
    place: Place


class Found(Struct):
    """The definition that was chosen for a wanted function."""

    name: Text
    place: Place
    parameters: list[Text] = []
    returns: list[Text] = []  # the names in its last `return a, b`
    documented: bool = False  # it has a docstring
    calls: list[Text] = []  # other wanted functions that it uses
    variables: list[Text] = []  # top-level numbers and arrays that it reads
    loops: bool = False
    idle: bool = False  # it computes nothing, and at most sets up placeholders
    untouched: bool = False  # it is surely still a stub, whatever it gives
    replaced: Place | None = None  # an import that put a library's function in place of its own
    choice: Choice | None = None
    rivals: list[Wanted] = []  # definitions that no rule could put second
    outranked: list[Wanted] = []  # those that a rule did put second
    forbidden: list[ForbiddenUse] = []  # in itself, or in the student's functions that it uses


class Loaded(Struct, tag=True):
    """What a backend found when it loaded a submission."""

    found: dict[str, Found] = {}
    others: list[Wanted] = []  # functions under other names, when a wanted one is missing
    broken: dict[Text, Problem] = {}  # names whose definition failed
    skipped: list[Problem] = []  # other needed statements that failed
    unreadable: list[Unreadable] = []
    uses_matrix_class: bool = False  # the code speaks of `np.matrix`
    is_stateless: bool = False  # its text shows that no call can affect a later one


class Suspect(Struct):
    """A piece of code that an edit would change."""

    kind: Text
    place: Place
    code: Text
    is_repeated: bool = False  # the edit changes other places in the same way
