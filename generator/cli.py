"""The command line. Each command imports what it needs, so that none waits for another's."""

import argparse
import gc
import os
import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from generator.jobs.options import Options
    from generator.reporting import Reporter

SECONDS_TO_STOP = 10


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("give a number from 0 to 65535")
    return int(text)


def _name(typed: str) -> str:
    """A slug, or SLUG/RUN, also as a shell completes it."""
    return typed.replace("\\", "/").removeprefix("content/").rstrip("/")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m generator", description="Interactive, reproducible articles on neural networks."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    build = command("build", "train, check the claims, and write the site and the offline files")
    serve = command("serve", "preview on this computer, rebuilding on every save")
    status = command("status", "say which runs are fresh, kept, missing, interrupted or stale")
    keep = command("keep", "copy a finished run to kept/, so that no machine trains it again")
    keep.add_argument("run", type=_name, metavar="SLUG/RUN")
    for each in (build, serve, status, keep):
        each.add_argument("project", nargs="?", type=Path, default=Path(), help="default: here")
        each.add_argument("--out", type=Path, metavar="DIR", help="default: PROJECT/build")
        each.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="where to train")
    for each in (build, serve, status):
        each.add_argument("--draft", action="store_true", help="train briefly; false claims warn")
        each.add_argument(
            "--only", action="append", type=_name, metavar="SLUG", help="leave other articles be"
        )
    for each in (build, serve):
        each.add_argument("--jobs", type=_positive, metavar="N", help="default: one for each core")
        each.add_argument("--scheduler", metavar="ADDRESS", help="train on this Dask cluster")
    build.add_argument(
        "--resume",
        action="append",
        type=_name,
        metavar="SLUG/RUN",
        help="go on in this run's outdated working folder",
    )
    build.add_argument("--pdb", action="store_true", help="one job at a time, with a debugger")
    status.add_argument("--json", action="store_true", help="print JSON, not a table")
    keep.add_argument("--force", action="store_true", help="vouch that a change did not affect it")
    serve.add_argument("--port", type=_port, default=8000, metavar="N", help="default: 8000")

    new = command("new", "write a starter project")
    new.add_argument("folder", type=Path, metavar="DIR")
    sources = new.add_mutually_exclusive_group()
    for source, summary in (
        ("examples", "copy two short articles that train torch models of their own"),
        ("articles", "copy the two full articles on groups"),
    ):
        sources.add_argument(
            f"--{source}", action="store_const", dest="source", const=source, help=summary
        )
    new.set_defaults(source="starter")

    analyse = command("analyse", "report what a network in the weights format has learned")
    analyse.add_argument("file", type=Path, metavar="FILE", help=".json or .npz")
    analyse.add_argument("--json", action="store_true", help="print JSON, not a table")
    return parser


def _stop(*_: object) -> None:
    """Only once, or a second signal could break off the clearing up and leave a lock held."""
    import threading

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    last_resort = threading.Timer(SECONDS_TO_STOP, os._exit, [130])  # workers end when we do
    last_resort.daemon = True
    last_resort.start()
    raise KeyboardInterrupt


def main() -> int:
    arguments = _parser().parse_args()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)
    try:
        match arguments.command:
            case "new":
                from generator.new import write_project

                print(write_project(arguments.folder, arguments.source))
            case "analyse":
                from generator.analyse import report

                print(report(arguments.file, arguments.json))
            case _:
                return _with_project(arguments)
    except KeyboardInterrupt:
        print(
            "\nStopped. Finished runs are kept, others can go on, and the last site is whole.",
            file=sys.stderr,
        )
        return 130
    except (ValueError, OSError) as failure:
        from generator.faults import explain

        print(explain(failure), file=sys.stderr)
        return 1
    return 0


def _options(arguments: argparse.Namespace) -> "Options":
    from generator.jobs.options import Options

    root = arguments.project.resolve()
    given = {k: v for k, v in vars(arguments).items() if k in Options.__dataclass_fields__}
    given["out"] = (arguments.out or root / "build").resolve()
    for option in ("only", "resume"):
        given[option] = tuple(given.get(option) or ())
    return Options(root, serving=arguments.command == "serve", **given)


def _with_project(arguments: argparse.Namespace) -> int:
    from generator.faults import BuildError
    from generator.reporting import Reporter

    gc.set_threshold(50_000)  # parsing makes many objects and few cycles
    options = _options(arguments)
    reporter = Reporter(options, arguments.project)
    try:
        if arguments.command == "status":
            from generator.inspection.status import status

            print(status(options, arguments.json))
        elif arguments.command == "keep":
            from generator.inspection.keep import keep

            print(keep(options, arguments.run, arguments.force))
        else:
            _build_or_serve(options, reporter, getattr(arguments, "port", 0))
    except (BuildError, OSError) as failure:
        reporter.failure(failure)
        return 1
    return 0


def _build_or_serve(options: "Options", reporter: "Reporter", port: int) -> None:
    from generator.markup.maths import Typesetter
    from generator.pipeline import build

    with closing(Typesetter()) as typesetter:
        if options.serving:
            from generator.preview import Preview
            from generator.serve import serve

            Preview(options, typesetter, reporter, serve(options.out, port)).run()
        else:
            reporter.success(build(options, typesetter))
