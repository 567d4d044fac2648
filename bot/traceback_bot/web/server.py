"""The local web server, and the guard that keeps others from acting through it."""

import hmac
import logging
import re
import secrets
import socket
from collections.abc import Callable, Mapping
from pathlib import Path

from flask import Flask, Response, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from traceback_bot.domain.errors import TracebackError, UsageError
from traceback_bot.domain.text import count
from traceback_bot.issues.reading import MAX_BYTES
from traceback_bot.report.html.site import Site
from traceback_bot.web.actions import add_actions
from traceback_bot.web.pages import add_pages
from traceback_bot.web.supervisor import Supervisor
from traceback_bot.workspace.project import find_project

# Any port, because a forwarded one differs from ours. The name is what DNS rebinding cannot fake.
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
# Room for the largest report in a form's encoding, where one line end takes six bytes.
_MOST_REQUEST_BYTES = 6 * MAX_BYTES + 10_000
_DEFAULT_PORT = 8722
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
    _install_guard(app, token, site.policy)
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


def _install_guard(app: Flask, token: str, policy: str) -> None:
    """Refuses other sites altogether, and anything but reading to whoever lacks the token."""
    app.config.update(
        MAX_CONTENT_LENGTH=_MOST_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=_MOST_REQUEST_BYTES
    )

    @app.before_request
    def admit() -> None:
        host = request.headers.get("Host", "")
        if not _LOOPBACK_HOST.fullmatch(host):
            abort(403, "This server answers only to 127.0.0.1 and localhost; use one of those.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "This request came from another site; use Traceback's own page.")
        given = request.headers.get("Authorization", "").encode()
        reads = request.method in ("GET", "HEAD")
        if not reads and not hmac.compare_digest(given, f"Bearer {token}".encode()):
            abort(403, "This needs the token; open the address that `traceback serve` printed.")

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(
            {
                "Content-Security-Policy": f"{policy}; frame-ancestors 'none'",
                "Cross-Origin-Resource-Policy": "same-origin",
                "X-Content-Type-Options": "nosniff",
                "Referrer-Policy": "same-origin",
                "Cache-Control": "no-store",
            }
        )
        return response


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, _DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((_LOOPBACK, 0))
        cause = (error.strerror or "").partition(" (")[0].lower()
        raise UsageError(f"Port {port} cannot be used ({cause}); choose another --port.") from None
