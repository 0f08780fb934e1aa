"""Where a job stands, and what it may use."""

from dataclasses import dataclass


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
    libraries: dict[str, str]
    search_path: list[str]
    sliced: str  # a file of the copy that is in the job's key already
