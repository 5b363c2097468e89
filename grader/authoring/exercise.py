"""The author's API. It only records what was declared; `key/build.py` does the computing."""

import builtins
import inspect
import math
import pkgutil
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from msgspec import structs

from grader.authoring import observations, reference, shipping, table
from grader.model.comparisons import AnyComparison
from grader.model.definitions import LOOPS
from grader.model.key import Observation, WrittenPart

AnyCallable = Callable[..., Any]
Names = str | Sequence[str]  # one name, or several


class Case:
    """The arguments of one call. A plain tuple will do when there is nothing else to say.

    `checkpoint` names a case whose values the report always shows, to `digits` decimals: one
    number, or one for each returned name. With `truth`, it shows how many entries equal those, in
    percent. `advice` names a hint: the case then costs no points, and the hint is shown if the call
    goes wrong or warns. `raises` is the exception that the call must raise. Any other keyword is an
    argument that is passed by name.
    """

    def __init__(
        self,
        *arguments: Any,
        checkpoint: str = "",
        digits: int | Mapping[str, int] = 3,
        truth: Any = None,
        advice: str = "",
        raises: type[Exception] | None = None,
        **keywords: Any,
    ) -> None:
        if raises is not None and not (isinstance(raises, type) and issubclass(raises, Exception)):
            raise ValueError(f"raises must be a class such as ValueError, not {raises!r}")
        self.keywords, self.raises = keywords, raises
        self.arguments, self.advice = arguments, advice
        self.checkpoint, self.digits, self.truth = checkpoint, digits, truth


Cases = Callable[[np.random.Generator], Iterable[Case | tuple[Any, ...]]]


@dataclass(frozen=True)
class DeclaredMistake:
    """A wrong version, for each combination of the values in `family`."""

    id: str
    function: AnyCallable
    family: dict[str, Sequence[Any]]
    only_with: str


@dataclass(kw_only=True)
class _HasMistakes:
    names: list[str]  # what an author's function may ask for: the parameters and the sizes
    mistakes: list[DeclaredMistake] = field(default_factory=list)

    def mistake(
        self, id: str, function: AnyCallable, *, only_with: str = "", **family: Sequence[Any]
    ) -> None:
        """Declare a wrong version. Its hint is `id` in hints.toml.

        It takes, by name, whichever arguments and sizes it needs, and returns what this part or
        term judges. With `eps=[1e-8, 1e-5]` it also takes `eps`, and stands for one mistake with
        any of those values. If other slips give the same results, `only_with` is a regular
        expression that the student's code must hold, such as "max".
        """
        _check_id(id)
        _check_names(function, [*self.names, *family])
        self.mistakes.append(DeclaredMistake(id, function, family, re.compile(only_with).pattern))


@dataclass
class DeclaredTerm(_HasMistakes):
    """One of the summands of a result."""

    name: str
    function: AnyCallable


@dataclass
class DeclaredPart(_HasMistakes):
    """One line of the score table."""

    id: str
    title: str
    points: float
    function: AnyCallable
    cases: Cases
    comparisons: dict[str, AnyComparison]  # by the name of each observation that is judged
    by_case: bool
    where: str
    observations: list[Observation]  # judged or not
    uses: list[str]  # the solution's top-level functions and classes that it calls
    scenario_source: str  # empty unless the function is a scenario
    may_change: list[str]
    forbidden: list[str]
    properties: AnyCallable | None
    terms: list[DeclaredTerm] = field(default_factory=list)
    alternatives: list[AnyCallable] = field(default_factory=list)

    def term(self, name: str, function: AnyCallable) -> DeclaredTerm:
        """Name a summand, so that a hint can say which one is wrong and how. They must add up."""
        _check_names(function, self.names)
        if len(self.comparisons) > 1:
            raise ValueError("terms need a part that judges one returned value: pass output=")
        self.terms.append(DeclaredTerm(name, function, names=self.names))
        return self.terms[-1]

    def also_right(self, function: AnyCallable) -> None:
        """Accept the results of another version too, such as another convention."""
        _check_names(function, self.names)
        self.alternatives.append(function)


@dataclass
class Meanings:
    """What some parameters and returned values of a function mean. `Function` has the details."""

    indices: list[str] = field(default_factory=list)
    unrolled: list[str] = field(default_factory=list)
    unrolled_shapes: list[list[str]] = field(default_factory=list)
    optional: list[str] = field(default_factory=list)
    masks: list[str] = field(default_factory=list)
    diagonals: list[str] = field(default_factory=list)
    scale: str = ""


class Exercise:
    """An exercise. `solutions/NAME/exercise.py` binds one to the name `exercise`.

    `sizes` names quantities for hints to speak of, as in `{"m": lambda X: len(X)}`. `supplied`
    lists what the stub keeps whole: functions, classes and methods of the solution, and the names
    of its constants. A submission that imports the module `supplied_as` without having it gets them
    too, and with `supplied_wins` they replace the functions in its own. `time_limit` is in seconds
    for each call.

    `packages` are requirements for pip, and `data` are files in the course's `data/` folder that
    graded code may read. With `carry_forward`, a part that fails only because it calls a wrong
    function of another part still earns its points.

    With `conventions`, right code earns its points under other names, argument orders, forms of
    vectors and returned values too; see also `indices` and `unrolled`. `changed_argument_cost` is
    the share of a part that right code loses if it changes an argument: from 0 to 1.

    To find the line of a mistake, a key holds the values that the reference passes through.
    `secret_steps` lists the functions for which a release must not hold them.
    """

    def __init__(
        self,
        title: str,
        *,
        sizes: Mapping[str, AnyCallable] | None = None,
        supplied: Sequence[AnyCallable | str] = (),
        supplied_as: str = "",
        supplied_wins: bool = False,
        time_limit: float = 2,
        packages: Names = (),
        data: Names = (),
        carry_forward: bool = False,
        conventions: bool = False,
        changed_argument_cost: float = 1,
        secret_steps: Sequence[AnyCallable] = (),
    ) -> None:
        if not 0 <= changed_argument_cost <= 1:
            raise ValueError("changed_argument_cost must be a share from 0 to 1")
        if not 0 < time_limit < math.inf:
            raise ValueError("time_limit must be a positive number of seconds")
        self.title, self.sizes, self.time_limit = title, dict(sizes or {}), time_limit
        self.supplied = [each if isinstance(each, str) else each.__qualname__ for each in supplied]
        self.supplied_as, self.supplied_wins = supplied_as, supplied_wins
        self.packages = [_requirement(each) for each in _listed(packages)]
        self.data = [_data_path(each) for each in _listed(data)]
        self.carry_forward = carry_forward
        self.conventions, self.changed_argument_cost = conventions, changed_argument_cost
        self.meanings: dict[str, Meanings] = defaultdict(Meanings)  # by the name of a function
        self.secret_steps = [function.__name__ for function in secret_steps]
        self.textbook: dict[str, Any] = {}  # what textbook.py defines, if there is one
        self.parts: list[DeclaredPart] = []
        self.written_parts: list[WrittenPart] = []
        self.folder = Path(_caller()[0]).parent
        self.solution_file = self.folder / f"{self.folder.name}.py"

    @property
    def graded(self) -> set[str]:
        """The solution's top-level functions and classes that the parts call."""
        return {name for part in self.parts for name in part.uses}

    def part(
        self,
        id: str,
        title: str,
        points: float,
        function: AnyCallable,
        cases: Cases,
        *,
        output: Names = (),
        compare: observations.Compare = None,
        by_case: bool = False,
        changes: Names = (),
        may_change: Names = (),
        properties: AnyCallable | None = None,
        forbid: Names = (),
    ) -> DeclaredPart:
        """Add a part, which judges `function` on the `cases` drawn from a random generator.

        `function` is one of the solution's, or a scenario: a function in exercise.py that calls the
        solution's functions and classes. It is run on the student's in their place.

        `output` picks from the names in the function's `return` line; by default all are judged.
        `compare` is one comparison, or one for each name. With 0 points the part is optional. With
        `by_case`, each case that passes earns its share.

        The arguments named in `changes` are judged after the call. Those in `may_change` are free
        to change. `properties` takes arguments and returned values by name, and what it returns is
        judged in their place. `forbid` lists "loops", or functions and modules by dotted names.
        """
        self._check_new_part(id, points)
        if not callable(cases):
            raise ValueError("cases must be a function that takes a random generator")
        reference.definition(function)
        source, uses = "", [function.__name__]
        if reference.file_of(function) != self.solution_file:
            source, uses = shipping.source_of(function, self.solution_file)
        free = _listed(changes) + _listed(may_change)
        for name in set(free) - set(reference.parameters(function)):
            raise ValueError(f"{function.__name__} has no parameter {name!r}")

        seen = observations.of(function, compare, _listed(changes), properties)
        comparisons = observations.comparisons(seen, _listed(output), compare)
        names = [*reference.parameters(function), *self.sizes_of(function)]
        for comparison in comparisons.values():
            for helper in structs.astuple(comparison):
                if callable(helper):
                    _check_names(helper, names)
        if properties:
            self._check_properties(properties, function)
        part = DeclaredPart(
            id,
            title,
            points,
            function,
            cases,
            comparisons,
            by_case,
            where="{}, line {}".format(*_caller()),
            observations=seen,
            uses=uses,
            scenario_source=source,
            may_change=free,
            forbidden=[_forbidden(name) for name in _listed(forbid)],
            properties=properties,
            names=names,
        )
        self.parts.append(part)
        return part

    def _check_properties(self, properties: AnyCallable, function: AnyCallable) -> None:
        _check_values(function, reference.parameters(properties))
        _, uses = shipping.source_of(properties, self.solution_file)
        if uses:
            raise ValueError(f"students get {properties.__name__}, so it cannot call {uses[0]}")

    def written(self, id: str, title: str, points: float) -> None:
        """Add a question that is answered in words, and marked by a person after `grade class`.

        Students answer below a heading that gives its `title` or its `id`.
        """
        self._check_new_part(id, points)
        self.written_parts.append(WrittenPart(id, title, points))

    def _check_new_part(self, id: str, points: float) -> None:
        _check_id(id)
        if id in [part.id for part in self.parts] + [part.id for part in self.written_parts]:
            raise ValueError(f"there is already a part {id!r}")
        if not isinstance(points, int | float) or not 0 <= points < math.inf:
            raise ValueError(f"points must be a number that is not negative, not {points!r}")

    def indices(self, function: AnyCallable, *names: str) -> None:
        """Say which parameters and returned values are labels or positions that count from 0.

        A submission may then count them from 1, if it does so in all such functions. A single
        returned value is called "result".
        """
        _check_values(function, names)
        self.meanings[function.__name__].indices += names

    def unrolled(
        self, function: AnyCallable, *names: str, shapes: Sequence[tuple[str | int, str | int]]
    ) -> None:
        """Say which parameters and returned values are matrices, joined row by row into a vector.

        A submission may then join them column by column. `shapes` has the rows and columns of each
        matrix, as sums of parameters and numbers: `[("hidden", "inputs + 1")]`.
        """
        _check_values(function, names)
        formulas = [[str(rows), str(columns)] for rows, columns in shapes]
        for term in re.split(r"\s*\+\s*", "+".join("+".join(shape) for shape in formulas)):
            if not term.isdigit() and term not in reference.parameters(function):
                raise ValueError(f"{term!r} in shapes is neither a parameter nor a whole number")
        self.meanings[function.__name__].unrolled += names
        self.meanings[function.__name__].unrolled_shapes = formulas

    def optional(self, function: AnyCallable, *names: str) -> None:
        """Say which returned values a submission may leave out. If they come, they are judged."""
        for name in names:
            if name not in reference.returned(function):
                raise ValueError(f"{function.__name__} does not return {name!r}")
        self.meanings[function.__name__].optional += names

    def masks(self, function: AnyCallable, *names: str) -> None:
        """Say which arguments of 0 and 1 stand for false and true. Octave gets them as logical."""
        _check_values(function, names)
        self.meanings[function.__name__].masks += names

    def diagonals(self, function: AnyCallable, *names: str) -> None:
        """Say which returned vectors are the diagonal of a matrix. Octave may return that."""
        _check_values(function, names)
        self.meanings[function.__name__].diagonals += names

    def scale(self, function: AnyCallable, name: str) -> None:
        """Say that the last parameter is only the largest size of a random result's entries.

        An Octave function that lacks this parameter may then choose its own.
        """
        if reference.positional(function)[-1:] != [name]:
            raise ValueError(f"{name!r} is not the last parameter of {function.__name__}")
        self.meanings[function.__name__].scale = name

    def table(self, file: str) -> np.ndarray:
        """The numbers in a file of the course's `data/` folder."""
        return table.read(self.folder.parents[1] / "data" / file)

    def sizes_of(self, function: AnyCallable) -> dict[str, AnyCallable]:
        """The sizes that can be worked out from this function's arguments."""
        known = set(reference.parameters(function))
        return {
            name: size
            for name, size in self.sizes.items()
            if name not in known and known.issuperset(reference.parameters(size))
        }


def _caller() -> tuple[str, int]:
    frame = inspect.currentframe()
    assert frame and frame.f_back and frame.f_back.f_back
    return frame.f_back.f_back.f_code.co_filename, frame.f_back.f_back.f_lineno


def _check_id(id: str) -> None:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id):
        raise ValueError(f"the id {id!r} must be lower-case words joined by hyphens")


def _check_values(function: AnyCallable, names: Sequence[str]) -> None:
    known = reference.parameters(function) + reference.returned(function)
    for name in names:
        if name not in known:
            raise ValueError(f"{function.__name__} has no {name!r}; it has {', '.join(known)}")


def _listed(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or [])


def _requirement(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]*(\[[\w,-]+\])?[ \w.,*+<>=!~]*", text):
        raise ValueError(f'{text!r} must be the name of a package, as in "pandas" or "torch>=2"')
    return text


def _data_path(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or re.search(r"[\\:]", name):
        raise ValueError(f"{name!r} must be a path inside the course's data folder")
    return path.as_posix()


def _forbidden(name: str) -> str:
    """A name that nothing has would forbid nothing, so it is looked up."""
    if name == LOOPS:
        return name
    if not isinstance(name, str):
        raise ValueError('forbid takes names as text, such as "numpy.linalg.solve"')
    name = re.sub(r"^np\b", "numpy", name)
    name = f"builtins.{name}" if hasattr(builtins, name) else name
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        raise ValueError(
            f'there is no {name!r} to forbid. Give "loops", or a full name such as "numpy.sort"'
        ) from None
    return name


def _check_names(function: AnyCallable, allowed: list[str]) -> None:
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in allowed and parameter.default is parameter.empty:
            raise ValueError(f"there is no argument {name!r}; there are {', '.join(allowed)}")
