"""Everything that the judge and a worker say to each other."""

from typing import IO, Annotated, Any, Literal

from msgspec import Meta, Struct

from grader import plain

MAX_TEXT = 2000
Text = Annotated[str, Meta(max_length=2 * MAX_TEXT)]


class Place(Struct, frozen=True):
    """A line of a submission. In a notebook, `line` counts from the top of its cell."""

    file: Text
    line: int
    cell: int | None = None
    text: Text = ""

    def __str__(self) -> str:
        return f"{self.file}, {f'cell {self.cell}, ' if self.cell else ''}line {self.line}"


class Problem(Struct):
    """Why a statement or a call did not finish."""

    kind: Literal["exception", "syntax", "timeout", "crash", "exit", "input", "too-large"]
    message: Text = ""
    type: Text = ""
    place: Place | None = None
    inside: dict[Text, Place] = {}  # where each running function was, outermost first
    shapes: dict[Text, Text] = {}  # the arrays named on the line
    name: Text = ""  # the name that could not be found, or that hides a built-in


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


class Found(Struct):
    """The definition that was chosen for a wanted function."""

    name: Text
    place: Place
    parameters: list[Text] = []
    calls: list[Text] = []  # other wanted functions that it uses
    variables: list[Text] = []  # top-level numbers and arrays that it reads
    loops: bool = False
    idle: bool = False  # it computes nothing, and at most sets up placeholders
    replaced: Place | None = None  # an import that put a library's function in place of its own
    choice: Text = ""  # why this file, when several define the function
    rivals: list[Wanted] = []  # definitions that no rule could put second


class Suspect(Struct):
    """A piece of code that an edit would change."""

    kind: Text
    place: Place
    code: Text


class Message(Struct, tag=True):
    pass


class Load(Message):
    exercise: str
    files: dict[str, bytes]
    support: Support
    wanted: list[Wanted]
    skip: dict[str, Problem]  # top-level statements that killed an earlier worker


class Calls(Message):
    function: str
    arguments: list[list[Any]]
    figure: bool = False  # return what was drawn
    variables: list[dict[str, Any]] = []  # top-level variables to set before each call
    edits: list[list[int]] = []  # for each call, positions in the function's `Edits`


class ListEdits(Message):
    function: str


class Ready(Message):
    unconfined: str  # why the worker could not be confined; empty if it is


class Cold(Message):
    """The submission needs libraries that should be imported before confinement."""

    libraries: list[Text]


class Running(Message):
    """A top-level statement is about to run."""

    statement: Text
    place: Place
    importing: bool


class Loaded(Message):
    found: dict[str, Found] = {}
    others: list[Wanted] = []  # functions under other names, when a wanted one is missing
    broken: dict[Text, Problem] = {}  # names whose definition failed
    skipped: list[Problem] = []  # other needed statements that failed
    unreadable: list[Text] = []


class Edits(Message):
    suspects: list[Suspect]


class Outcome(Message):
    value: Any = None
    problem: Problem | None = None
    changed: list[int] = []  # positions of the arguments that the call modified
    printed: Text = ""
    warning: Text = ""

    def __post_init__(self) -> None:
        """Make the value plain: in the worker, and again on arrival in case it was forged."""
        try:
            self.value = plain.flatten(self.value)
        except plain.TooLargeError as error:
            self.value, self.problem = None, Problem("too-large", str(error))


Request = Calls | ListEdits
Reply = Ready | Cold | Running | Loaded | Edits | Outcome


def send(stream: IO[bytes], message: Message) -> None:
    data = plain.pack(message)
    stream.write(len(data).to_bytes(4) + data)
    stream.flush()


def receive(stream: IO[bytes], kind: Any, limit: int = 2**32) -> Any:
    """The next message. Raises EOFError at the end, and ValueError for anything but a `kind`."""
    header = stream.read(4)
    if len(header) < 4:
        raise EOFError
    if (size := int.from_bytes(header)) > limit:
        raise ValueError("message too long")
    return plain.unpack(stream.read(size), kind)
