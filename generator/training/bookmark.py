"""The state of an unfinished run on disk, so that it can go on to the same bytes."""

import pickle
import time
from pathlib import Path
from typing import Generic, TypeVar

import torch

LEAST_SECONDS = 1.0
SHARE_OF_TIME = 0.01  # that saving may take

State = TypeVar("State")


class Bookmark(Generic[State]):
    """Without a path it keeps nothing."""

    def __init__(self, path: Path | None) -> None:
        self.path, self.due = path, time.monotonic() + LEAST_SECONDS

    def load(self) -> State | None:
        if self.path is None:
            return None
        try:
            return torch.load(self.path, weights_only=False)
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):  # none yet, or damaged
            return None

    def save_if_due(self, state: State) -> None:
        started = time.monotonic()
        if self.path is None or started <= self.due:
            return
        partial = self.path.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(self.path)
        took = time.monotonic() - started
        self.due = started + max(LEAST_SECONDS, took / SHARE_OF_TIME)
