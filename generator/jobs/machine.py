"""What this machine has to work with."""

import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def memory() -> int:
    """In bytes: of this machine, or of the container that we are in."""
    import psutil

    total, limit = psutil.virtual_memory().total, Path("/sys/fs/cgroup/memory.max")
    allowed = limit.read_text("ascii").strip() if limit.is_file() else "max"
    return min(total, int(allowed)) if allowed.isdigit() else total


@cache
def gpus() -> list[str]:
    """Without importing torch. Where none is found, one job at a time goes to see for itself."""
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return visible.split(",")
    try:
        listed = subprocess.check_output(["nvidia-smi", "-L"], timeout=60).decode(errors="replace")
    except (OSError, subprocess.SubprocessError):
        listed = ""
    slices = re.findall(r"UUID: (MIG-[^)]+)", listed)
    return slices or re.findall(r"UUID: ([^)]+)", listed) or [""]
