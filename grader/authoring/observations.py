"""What can be observed of a part's function, and how the part compares each thing."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from grader.authoring import reference
from grader.model.comparisons import AnyComparison, Close
from grader.model.key import Observation

Compare = AnyComparison | Mapping[str, AnyComparison] | None


def of(
    function: Callable[..., Any],
    compare: Compare,
    changes: Sequence[str],
    properties: Callable[..., Any] | None,
) -> list[Observation]:
    """The returned values, the arguments that must change, and the properties; or the figure."""
    if isinstance(compare, AnyComparison) and compare.source != "returned":
        return [Observation(compare.source, compare.source)]
    returned = reference.returned(function)
    if changes and not reference.returns_something(function):
        returned = []
    found = [Observation(name, "returned") for name in returned]
    for parameter in changes:
        name = f"the argument {parameter}" if parameter in returned else parameter
        found.append(Observation(name, "argument", parameter))
    for name in property_names(properties) if properties else []:
        if any(seen.name == name for seen in found):
            raise ValueError(f"give the property {name!r} a name of its own")
        found.append(Observation(name, "property"))
    return found


def property_names(properties: Callable[..., Any]) -> list[str]:
    """The names in its `return` line. A single property is named after the function."""
    names = reference.returned(properties)
    return names if len(names) > 1 else [properties.__name__]


def comparisons(
    observations: list[Observation], output: Sequence[str], compare: Compare
) -> dict[str, AnyComparison]:
    """The comparison for each observation that a part judges."""
    if compare and not isinstance(compare, AnyComparison | Mapping):
        raise ValueError(f"compare must be a comparison such as Close(), not {compare!r}")
    given = compare if isinstance(compare, Mapping) else {}
    known = list(dict.fromkeys(seen.parameter or seen.name for seen in observations))
    for name in [*output, *given]:
        if name not in known:
            raise ValueError(f"there is no {name!r} to judge; there is {', '.join(known)}")

    judged = [seen for seen in observations if (seen.parameter or seen.name) in output]
    if not output:  # with properties, any returned value that has them is right
        has_properties = any(seen.source == "property" for seen in observations)
        judged = [seen for seen in observations if seen.source == "property" or not has_properties]
    default = compare if isinstance(compare, AnyComparison) else Close()
    return {seen.name: given.get(seen.parameter or seen.name, default) for seen in judged}
