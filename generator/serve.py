"""`serve`: the site on loopback, with a script that keeps each open page up to date."""

import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from generator.installation import PACKAGE

_EMPTY = (
    b'<!doctype html><meta charset="utf-8"><title>No page</title><body style="font: 17px/1.7 '
    b'system-ui; margin: 3rem"><p>There is no page here: it is not built yet, or it was renamed or '
    b'deleted. <a href="/">Go to the front page</a>.'
)


class _Builds:
    """What open pages are told: the latest build, what is wrong with it, and what is under way."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.latest: dict[str, Any] = {
            "news": "",  # changes with any of the others
            "build": "",
            "problem": "",
            "warnings": "",
            "progress": [],
        }

    def show(self, **changes: object) -> None:
        with self.changed:
            if self.latest | changes != self.latest:
                self.latest = self.latest | changes | {"news": os.urandom(6).hex()}
                self.changed.notify_all()

    def after(self, news: str) -> dict[str, Any]:
        with self.changed:
            self.changed.wait_for(lambda: self.latest["news"] != news, timeout=20)
            return self.latest


def _handler(site: Path, builds: _Builds) -> type[SimpleHTTPRequestHandler]:
    reloader = (PACKAGE / "reload.js").read_text("utf-8")

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args: Any) -> None:
            with suppress(ConnectionError):  # a page that reloads drops its requests
                super().__init__(*args, directory=str(site))

        def log_message(self, format: str, *args: Any) -> None:
            pass

        def send_head(self) -> Any:
            url = urlsplit(self.path)
            # Another site could point its own name at this address, and read the pages.
            if self.headers.get("Host", "").rsplit(":", 1)[0] not in ("localhost", "127.0.0.1"):
                return self.send_error(HTTPStatus.FORBIDDEN)
            if url.path == "/.builds":
                return self._send(json.dumps(builds.after(url.query)).encode(), "application/json")
            path = Path(self.translate_path(self.path))
            if "\0" in str(path):
                return self.send_error(HTTPStatus.NOT_FOUND)
            if url.path.endswith("/") or not (path.suffix or path.exists()):
                path /= "index.html"
            if not path.resolve().is_relative_to(site.resolve()):
                return self.send_error(HTTPStatus.NOT_FOUND)
            # Other HTML, such as a single file for download, must be as it was built.
            if path.name == "index.html" or (path.suffix == ".html" and not path.is_file()):
                return self._send_page(path)
            return super().send_head()

        def _send_page(self, path: Path) -> None:
            """With the reloader, so that even a page that is missing appears once it is built."""
            state = json.dumps(builds.latest).replace("<", "\\u003c")
            script = f'<script type="module">{reloader}watch({state});</script>'.encode()
            if path.is_file():
                self._send(path.read_bytes() + script, "text/html; charset=utf-8")
            else:
                self._send(_EMPTY + script, "text/html", HTTPStatus.NOT_FOUND)

        def _send(self, body: bytes, kind: str, status: HTTPStatus = HTTPStatus.OK) -> None:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Build", builds.latest["build"])
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

    return Handler


def serve(out: Path, port: int) -> Callable[..., None]:
    """Start the server on its own thread. Gives the function that tells open pages the news."""
    builds = _Builds()
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), _handler(out / "site", builds))
    except OSError as failure:
        message = f"cannot use port {port}: {failure.strerror}; pick another with --port"
        raise ValueError(message) from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"Serving on http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)", flush=True)
    return builds.show
