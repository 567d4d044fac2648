"""The local web server."""

import logging
import secrets
import socket
from collections.abc import Callable, Mapping
from pathlib import Path

from flask import Flask, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from traceback_bot.domain.errors import TracebackError, UsageError
from traceback_bot.domain.phrases import count
from traceback_bot.issues.load import MAX_BYTES
from traceback_bot.report.html.site import Site
from traceback_bot.web.actions import add_actions
from traceback_bot.web.guard import install_guard
from traceback_bot.web.pages import add_pages
from traceback_bot.web.supervisor import Supervisor
from traceback_bot.workspace.project import find_project

DEFAULT_PORT = 8722
_LOOPBACK = "127.0.0.1"


def serve(
    repo: Path, port: int | None, flags: Mapping[str, object], say: Callable[[str], None]
) -> None:
    """Serves until it is interrupted."""
    supervisor = Supervisor(repo.expanduser().resolve(), flags)
    find_project(repo, supervisor.settings().python)  # so that a mistake shows now, not on a click
    token = secrets.token_urlsafe(24)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        app = create_app(supervisor, token)
        server = make_server(_LOOPBACK, port, app, threaded=True, fd=listener.fileno())
        try:
            left = supervisor.take_over()
            # In the fragment, the token is never sent in a request line or as a referrer.
            say(f"Serving {supervisor.project.name} at http://{_LOOPBACK}:{port}/#token={token}")
            if left:
                say(f"Taking over {count(len(left), 'run')} from the last server.")
            server.serve_forever()
        finally:
            supervisor.close()


def create_app(supervisor: Supervisor, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    site = Site(Path(__file__).parent)
    install_guard(app, token, site.policy)
    add_pages(app, site, supervisor)
    add_actions(app, supervisor)

    def refuse(message: str, code: int) -> ResponseReturnValue:
        if request.method == "POST":
            return {"message": message}, code
        return site.render("error.html", message=message, code=code), code

    app.register_error_handler(TracebackError, lambda error: refuse(str(error), 400))
    too_large = f"That is over the limit of {MAX_BYTES:,} bytes; cut it down to the example."
    app.register_error_handler(413, lambda _: refuse(too_large, 413))
    app.register_error_handler(HTTPException, lambda error: refuse(error.description, error.code))
    app.register_error_handler(
        OSError, lambda error: refuse(f"Could not use a file ({error}); mend that first.", 500)
    )
    return app


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((_LOOPBACK, 0))
        cause = (error.strerror or "").partition(" (")[0].lower()
        raise UsageError(f"Port {port} cannot be used ({cause}); choose another --port.") from None
