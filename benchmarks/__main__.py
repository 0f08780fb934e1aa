"""`python -m benchmarks [SECTION…]`. Run it on a quiet machine."""

import os
import platform
import subprocess
import sys

SECTIONS = (
    "sites",
    "attachments",
    "epoch",
    "sweep",
    "experiments",
    "articles",
    "start",
    "controls",
    "figures",
    "commands",
)

chosen = sys.argv[1:] or SECTIONS
if not set(chosen) <= set(SECTIONS):
    sys.exit(f"The sections are: {', '.join(SECTIONS)}")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
for section in chosen:
    print(f"\n{section}", flush=True)
    # Each in a new process: a command's peak memory starts from that of the one that ran it.
    run = f"from benchmarks.{section} import run; run()"
    subprocess.run([sys.executable, "-c", run], check=True)
