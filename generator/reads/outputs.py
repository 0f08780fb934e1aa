"""The paths outside working folders that the project's own jobs made. They are no inputs."""

import marshal

from generator.cache import Cache


class Outputs:
    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self.written: set[str] = set()  # as the hooks saw
        self.presumed: set[str] = set()  # to be written from C, since they changed under a job
        if saved := cache.get("outputs"):
            self.written, self.presumed = marshal.loads(saved)

    def add(self, written: set[str], presumed: set[str]) -> None:
        if not (written <= self.written and presumed <= self.presumed):
            self.written.update(written)
            self.presumed.update(presumed)
            self.cache.put("outputs", marshal.dumps((self.written, self.presumed)))

    def cover(self, kind: str, path: str) -> bool:
        """Whether a read of this kind does not count. One that Python made is never presumed so."""
        if path in self.written:
            return True
        return path in self.presumed and kind.startswith(("named", "exists"))
