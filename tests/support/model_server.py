"""A scripted OpenAI-compatible server on loopback, and well-formed replies to script it with.

    with ModelServer(planner=[plan(TEST)], repairer=[edit("a.py", "x > 1", "x >= 1")]) as server:
        traceback_json("fix", "--goal", "...", *server.flags)
        assert len(server.requests) == 2

Each role takes its replies in order, and its last one repeats. A reply is text, a `Raw` response,
`DROP`, or a function from the `ModelRequest` to one of those.
"""

import json
import re
import textwrap
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DROP = object()  # closes the connection with no answer


@dataclass
class Raw:
    """An HTTP response, as it is. A body that is not text is sent as JSON."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)
    trickles: bool = False  # the body never ends: a space arrives every 50 ms


@dataclass
class ModelRequest:
    body: dict
    authorization: str
    path: str = "/v1/chat/completions"

    @property
    def messages(self):
        return self.body.get("messages") or self.body["input"]

    @property
    def text(self):
        return "\n\n".join(message.get("content") or "" for message in self.messages)

    @property
    def role(self):
        named = re.match(r"You are the (planner|repairer|gap closer)", self.text)
        return named[1].replace(" ", "_") if named else "other"


def completion(text, *, finish_reason="stop", usage=None, **message):
    choice = {"message": {"role": "assistant", "content": text, **message}}
    return Raw(body={"choices": [{**choice, "finish_reason": finish_reason}], "usage": usage})


def cut_off(text='{"action": "edit", "summ'):
    return completion(text, finish_reason="length")


def tool_calls(*calls):
    """Each call is (tool, arguments). Arguments that are not text are sent as JSON."""
    made = [
        {
            "id": f"call{number}",
            "type": "function",
            "function": {
                "name": name,
                "arguments": given if isinstance(given, str) else json.dumps(given),
            },
        }
        for number, (name, given) in enumerate(calls, 1)
    ]
    return completion(None, finish_reason="tool_calls", tool_calls=made)


def as_tool_call(text):
    """The tool call that says what a text reply from `reply` does."""
    decision, _, block = text.partition("\n```python\n")
    fields = json.loads(decision) | ({"code": block.removesuffix("\n```")} if block else {})
    return tool_calls((fields.pop("action"), fields))


def http_error(status, message, *, headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


def reply(action, code=None, **fields):
    decision = json.dumps({"action": action, **fields})
    if code is None:
        return decision
    return f"{decision}\n```python\n{textwrap.dedent(code).strip(chr(10))}\n```"


def plan(test, *sealed, symptom="wrong_result", exception=None):
    """`test` holds imports and a test function; each sealed case is one `assert CALL == VALUE`."""
    cases = [f"def sealed_{number}():\n    {case}" for number, case in enumerate(sealed, 1)]
    code = "\n\n\n".join([textwrap.dedent(test).strip(), *cases])
    return reply("test", code, symptom=symptom, exception=exception)


def edits(*changes, summary="Change the code."):
    """Each change is (file, old text, new text)."""
    blocks = [
        f"{file}\n<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE"
        for file, old, new in changes
    ]
    return reply("edit", "\n".join(blocks), summary=summary)


def edit(file, old, new, summary="Change the code."):
    return edits((file, old, new), summary=summary)


def whole_function(file, name, code, summary="Rewrite the function."):
    block = f"{file}\n<<<<<<< FUNCTION {name}\n{textwrap.dedent(code).strip()}\n>>>>>>> END"
    return reply("edit", block, summary=summary)


def look(*names):
    return reply("look", names=names)


def run(snippet):
    return reply("run", snippet)


def rewind(summary, kind="orientation", keep=()):
    return reply("rewind", kind=kind, summary=summary, keep=keep)


def gap_tests(code, why="Pins the boundary."):
    """Offers each test function in `code` against every survivor."""
    names = re.findall(r"def (test\w*)", code)
    return reply("tests", code, tests=[{"name": name, "why": why} for name in names])


SHOP_GOAL = "orders of exactly 100 dollars must get the 10% discount"
SHOP_PLAN = plan(
    """
    from shop.pricing import discounted, order_total


    def test_an_order_of_exactly_100_dollars_gets_the_discount():
        assert discounted(100) == 90
    """,
    "assert order_total([(20, 5)]) == 90",
    "assert discounted(110) == 99",
)
SHOP_EDIT = edit("shop/pricing.py", "    if amount > 100:", "    if amount >= 100:")
SHOP_GAPS = gap_tests(
    """
    from shop.pricing import discounted


    def test_an_order_of_99_dollars_pays_full_price():
        assert discounted(99) == 99
    """
)


class ModelServer:
    def __init__(self, *, planner=(), repairer=(), gap_closer=(), other=(), key=None):
        self._scripts = {
            "planner": list(planner),
            "repairer": list(repairer),
            "gap_closer": list(gap_closer) or [reply("none")],
            "other": list(other) or ["OK"],  # requests that are not one of the bot's prompts
        }
        self._key = key
        self._lock = threading.Lock()
        self.requests = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self.flags = ("--model", "scripted", "--base-url", self.url)

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def asked(self, role):
        return [request for request in self.requests if request.role == role]

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            if self._key and request.authorization != f"Bearer {self._key}":
                return http_error(401, f"Incorrect API key: {request.authorization}")
            script = self._scripts[request.role]
            if not script:
                return http_error(400, f"The script has no reply for the {request.role}.")
            item = script.pop(0) if len(script) > 1 else script[0]
        item = item(request) if callable(item) else item
        if isinstance(item, str):
            usage = {"prompt_tokens": len(request.text) // 4, "completion_tokens": len(item) // 4}
            return completion(item, usage=usage)
        return item


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = ModelRequest(body, self.headers.get("Authorization", ""), self.path)
        response = self.server.owner.answer(request)
        if response is not DROP:
            self._send(response)

    def _send(self, response):
        text = response.body if isinstance(response.body, str) else json.dumps(response.body)
        headers = {"Content-Type": "application/json", **response.headers}
        try:
            self.send_response(response.status)
            size = 10**9 if response.trickles else len(text.encode())
            for name, value in {**headers, "Content-Length": size}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(text.encode())
            while response.trickles:
                self.wfile.write(b" ")
                time.sleep(0.05)
        except ConnectionError:
            pass  # the client was killed or gave up, as some tests intend

    def log_message(self, *_):
        pass
