"""Print the true cause of each wrong solution beside the hint that it gets, to be compared."""

import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import grader

HERE = Path(__file__).resolve().parent


def main() -> None:
    reference = (HERE.parent / "solutions/ex2/ex2.py").read_text("utf-8")
    solutions = tomllib.loads((HERE / "wrong_solutions.toml").read_text("utf-8"))["solution"]
    with TemporaryDirectory() as folder:
        for number, wrong in enumerate(solutions, 1):
            file = Path(folder, "ex2.py")
            file.write_text(f"{reference}\n{wrong['code']}", "utf-8")
            (part,) = grader.grade("ex2", file, parts=[wrong["part"]]).parts
            print(f"{number}. {wrong['cause']}\n   {part.mistake or part.status}: {part.hint}\n")


if __name__ == "__main__":
    main()
