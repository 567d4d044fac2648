"""Sends one HTTP request through the openai client. This is the only module that imports it."""

import threading
import time
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

import openai

from traceback_bot.config.settings import ModelSettings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked
from traceback_bot.llm.faults import Fault, classify

_OPENAI = "https://api.openai.com/v1"


class Transport:
    def __init__(self, settings: ModelSettings, clock: Clock) -> None:
        key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        if not key and not settings.base_url:
            raise Blocked(
                "no_key",
                "A model is named but there is no key or server for it; set OPENAI_API_KEY, or "
                "give your own server with --base-url.",
            )
        if not (key.isascii() and key.isprintable()):
            raise Blocked(
                "key_refused", "The key holds a line break or a non-ASCII character; copy it again."
            )
        self._clock = clock
        self._timeout = settings.model_timeout
        self._connect = partial(
            openai.OpenAI,
            api_key=key or "none",  # the client refuses an empty key, and local servers need none
            base_url=settings.base_url or _OPENAI,
            max_retries=0,  # ours are counted, obey the clock, and leave an exhausted quota alone
            timeout=openai.Timeout(settings.model_timeout, connect=10),
        )
        self._client = self._connect()

    def post(self, path: str, request: dict[str, Any]) -> str | Fault:
        """Returns the body as text, since the client's own parsing trusts whatever arrives."""
        answer: Future[str] = Future()
        client = self._client

        def fetch() -> None:
            try:
                answer.set_result(client.post(path, body=request, cast_to=str))
            except Exception as error:
                answer.set_exception(error)

        # A daemon thread, so that a stop or the time limit need not wait for a slow model.
        self._clock.check()
        threading.Thread(target=fetch, daemon=True).start()
        # The client's own time-out starts again with every byte that arrives.
        deadline = time.monotonic() + self._timeout
        while not wait([answer], timeout=0.1).done:
            self._clock.check()
            if time.monotonic() > deadline:
                client.close()  # so that the server stops working on it
                self._client = self._connect()
                return self._late()
        try:
            return answer.result()
        except openai.APIStatusError as error:
            retry_after = error.response.headers.get("retry-after", "")
            return classify(error.status_code, error.body, retry_after)
        except openai.APITimeoutError:
            return self._late()
        except openai.APIConnectionError as error:
            return Fault("transient", str(error.__cause__ or error))

    def _late(self) -> Fault:
        return Fault(
            "transient", f"no whole reply came within `model-timeout`, {self._timeout:g} s"
        )
