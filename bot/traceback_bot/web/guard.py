"""Keeps other sites, and other users of this machine, from acting through the server."""

import hmac
import re

from flask import Flask, Response, abort, request

from traceback_bot.issues.load import MAX_BYTES

# Any port, because a forwarded one differs from ours. The name is what DNS rebinding cannot fake.
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
# Room for the largest report in a form's encoding, where one line end takes six bytes.
_MOST_REQUEST_BYTES = 6 * MAX_BYTES + 10_000


def install_guard(app: Flask, token: str, policy: str) -> None:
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
