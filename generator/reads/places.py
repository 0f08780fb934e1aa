"""Inside a job: where a path lies."""

import os
import sys
import tempfile
from pathlib import PurePath

from generator.reads.bounds import Bounds

# Where libraries keep their own fonts, settings and caches, besides the dot-folders of a home.
_SYSTEM = "/bin /etc /lib /lib64 /opt/homebrew /run /sbin /usr /var/cache /var/lib /System /Library"
_CACHE_VARIABLES = """
    XDG_CACHE_HOME XDG_CONFIG_HOME MPLCONFIGDIR NUMBA_CACHE_DIR HF_HOME TORCH_HOME TRITON_CACHE_DIR
    SYSTEMROOT APPDATA LOCALAPPDATA
"""
# Too broad to be an input, however it is named.
_BROAD = ("/", "/home", "/Users", "/mnt", "/media", "/opt", "/tmp", "/var", "/var/tmp", "/Volumes")


class Folders:
    """`path in folders` if it is one of them, or lies under one."""

    def __init__(self, *folders: str) -> None:
        self.prefixes = tuple(os.path.join(folder, "") for folder in folders)

    def __contains__(self, path: str) -> bool:
        return (path + os.sep).startswith(self.prefixes)

    def lie_in(self, path: str) -> bool:
        """Whether any of them is this path, or lies under it."""
        return any(prefix.startswith(os.path.join(path, "")) for prefix in self.prefixes)


def however_spelt(*folders: str) -> Folders:
    """As given, and with links resolved."""
    return Folders(*folders, *map(os.path.realpath, folders))


class Places:
    def __init__(self, bounds: Bounds) -> None:
        self.bounds, self.home = bounds, os.path.expanduser("~")
        temporary, originals = tempfile.gettempdir(), os.path.join(bounds.cache, "originals")
        caches = filter(None, map(os.environ.get, _CACHE_VARIABLES.split()))
        near = [os.path.normpath(os.path.join(bounds.article, name)) for name in bounds.inputs]

        self.ignored = however_spelt("/proc", "/sys", "/dev", temporary, originals)
        self.system = however_spelt(
            *_SYSTEM.split(), *caches, sys.prefix, sys.base_prefix, f"{self.home}{os.sep}Library"
        )
        self.broad = {*_BROAD, *_SYSTEM.split(), self.home, os.path.dirname(temporary)}
        self.project = however_spelt(bounds.root)
        self.cache = however_spelt(bounds.cache)
        self.working_folder = Folders(bounds.folder)
        self.near_inputs = however_spelt(*near)
        self.far_inputs = however_spelt(*bounds.elsewhere)
        self.search_path = Folders(*bounds.search_path)
        self._upwards = Folders(bounds.folder, *map(str, PurePath(bounds.folder).parents)).prefixes

    def handed(self, given: str) -> str:
        """Its name in the inventory, if the job came by it through its working folder."""
        path = os.path.abspath(given)
        if path not in self.cache and (os.path.isabs(given) or os.getcwd() not in self.cache):
            return ""
        # As `os.path.relpath` would, in a tenth of its time.
        for steps, prefix in enumerate(self._upwards):
            if (path + os.sep).startswith(prefix):
                name = "../" * steps + path[len(prefix) :].replace(os.sep, "/")
                return name.removesuffix("/") or "."
        return ""

    def is_for_libraries(self, path: str) -> bool:
        """Whether it is where a library would keep files of its own."""
        if path in self.project:
            return f"{os.sep}." in path[len(self.bounds.root) :]
        return path in self.system or path.startswith(os.path.join(self.home, "."))

    def is_too_broad(self, path: str) -> bool:
        real = os.path.realpath(path)
        return path in self.broad or real in self.broad or self.bounds.root in Folders(real)
