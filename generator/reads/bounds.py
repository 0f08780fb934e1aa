"""Where a job stands, and what it may use."""

from dataclasses import dataclass

ADVICE = "keep it in the article's folder, or list it under a run's inputs in runs.toml"


@dataclass(frozen=True)
class Bounds:
    """A job's child processes get this as JSON."""

    journal: str
    root: str  # the project
    article: str  # the article's folder
    folder: str  # its copy, where the job works
    cache: str
    inputs: list[str]  # from the folder
    elsewhere: list[str]  # the other inputs
    written: list[str]  # by the project's jobs so far
    results: list[str]  # the files of those that it needs, which are in its key already
    libraries: dict[str, str]
    search_path: list[str]
    sliced: str  # the file that it gets only a part of, which is in its key already


class Refused(BaseException):
    """Not an `Exception`, so that no library takes it for a missing file and goes on."""


def undeclared(name: str) -> str:
    return f"{name} is not among the files that this code may use; {ADVICE}"


def read_only(name: str) -> str:
    return f"{name} is under inputs, which are read-only; write in the working folder instead"
