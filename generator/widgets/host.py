"""Answers the page's questions inside Pyodide. `messages.py` describes both."""

import importlib
import io
import json
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from generator.language import Language, set_language
from generator.widgets.decorator import Widget
from generator.widgets.late import Arrivals, Results
from generator.widgets.messages import Answer, Failure, Question
from generator.widgets.stage import Stage

ARTICLE = Path("/article")
EDITED = "<edited>"
MOST_PRINTED = 10_000


class Printed(io.TextIOBase):
    """Keeps only the end, since an endless loop may print."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-MOST_PRINTED:]
        return len(text)


class Host:
    def __init__(self, is_incomplete: Callable[[], bool]) -> None:
        arrivals = Arrivals(is_incomplete)
        sys.meta_path.append(arrivals)
        os.chdir(ARTICLE)
        sys.path.insert(0, str(ARTICLE))
        self.results = Results(arrivals.read_results)
        # By figure and language, each with the reader's source that it runs.
        self.stages: dict[tuple[str, str], tuple[str | None, Stage]] = {}

    def answer(self, request: str) -> str:
        asked = json.loads(request)
        answer: Answer = {}
        printed: Any = Printed()
        try:
            if "module" in asked:  # the build asks whether an import will work
                importlib.import_module(asked["module"])
                return "{}"
            set_language(language := Language(**asked["language"]))
            with redirect_stdout(printed), redirect_stderr(printed):
                self._stage(asked).show(asked, answer)
            answer["untranslated"] = sorted(language.untranslated)
            return _written(answer | {"printed": printed.text})
        except BaseException as error:  # a reader's `exit()` must not end the other widgets
            answer.pop("panels", None)
            return _written(answer | {"printed": printed.text, "error": _explain(error)})

    def _stage(self, question: Question) -> Stage:
        name, source = question["name"], question.get("source")
        figure = question.get("figure", name), question["language"]["code"]
        if figure not in self.stages or self.stages[figure][0] != source:
            stage = Stage(_find(name, source), self.results, source is not None)
            self.stages[figure] = source, stage
        return self.stages[figure][1]


def _find(name: str, source: str | None) -> Widget[Any]:
    """An edit has a Python to itself, and starts from modules that no earlier edit has touched."""
    if source is None:
        namespace = vars(importlib.import_module("widgets"))
    else:
        for key, module in list(sys.modules.items()):
            if str(getattr(module, "__file__", "")).startswith(f"{ARTICLE}/"):
                del sys.modules[key]
        namespace = vars(importlib.import_module("widgets")) | {name: None}
        exec(compile(source, EDITED, "exec"), namespace)
    if not isinstance(found := namespace.get(name), Widget):
        raise TypeError(f'there is no function "{name}" under @widget(…)')
    return found


def _written(answer: Answer) -> str:
    return json.dumps(answer, allow_nan=False, default=lambda value: value.tolist())


def _explain(error: BaseException) -> Failure:
    """The message, and the innermost line of the author's or the reader's own code."""
    places, trace = [("widgets.py", 0)], error.__traceback__
    while trace:
        places.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
        trace = trace.tb_next
    message = str(error)
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 0))
        message = error.msg
    own = [place for place in places if place[0].startswith((EDITED, str(ARTICLE)))]
    file, line = (own or places[:1])[-1]
    return {
        "message": f"{type(error).__name__}: {message}",
        "file": file.removeprefix(f"{ARTICLE}/"),
        "line": line,
        "module": error.name if isinstance(error, ModuleNotFoundError) else None,
    }
