"""Works out what a server's error means, whoever's server it is."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal

from traceback_bot.config.settings import ModelSettings
from traceback_bot.domain.errors import Blocked, Broken, Halt

FaultKind = Literal[
    "transient",
    "rate_limit",
    "overflow",
    "cut_off",
    "responses_only",
    "tools",
    "effort",
    "cap_renamed",
    "cap_too_large",
    "temperature",
    "key",
    "forbidden",
    "credit",
    "not_found",
    "not_an_api",
    "refused",
]

_CREDIT = r"insufficient_quota|credit balance|insufficient (balance|credits)"
_KEY = r"invalid_api_key|api.key.(not.valid|invalid|expired)"
_CAP = r"max_(completion_|new_|output_)?tokens"
_OVERFLOW = (
    r"context_length_exceeded|maximum context length|exceed_context_size_error"
    r"|prompt is too long|exceeds the maximum number of tokens|context (size|window)"
)
_CAP_REFUSED = (
    r"too large|at most|less than|valid range|maximum allowed|must be <|greater than|exceeds? the"
)
_RESPONSES_ONLY = r"v1/responses|responses api|not supported in the v1/chat/completions"
_CONTEXT = r"max_model_len\D{0,24}(\d{3,9})"
# Gemini's RetryInfo, and OpenAI's and Groq's "try again in 1m2.5s".
_DELAY = r'(?:"retrydelay": "|(?:retry|try again) in )(?:(\d{1,4})m(?!s))?(\d{1,9}(?:\.\d+)?)(m?s)'


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    detail: str
    retry_after: float | None = None
    context: int | None = None  # the model's context size, if the error gives it


def classify(status: int, error: Any, retry_after: str = "") -> Fault:
    """Names the fault. `error` is the decoded body: an object, a list of one (Gemini), or text."""
    if isinstance(error, list) and error:
        error = error[0]
    if isinstance(error, dict) and error.get("error"):
        error = error["error"]
    detail = error
    if isinstance(error, dict):
        detail = error.get("message") or error.get("detail") or error
        if status == 200 and isinstance(error.get("code"), int):
            status = error["code"]  # OpenRouter reports failures inside HTTP 200
    text = json.dumps(error)[:8000].lower()
    context = re.search(_CONTEXT, text)
    return Fault(
        _kind(status, text),
        f"HTTP {status}: {detail}",
        _wait(retry_after, text),
        int(context[1]) if context else None,
    )


def _kind(status: int, text: str) -> FaultKind:
    # An exhausted quota is a 429 too, and no wait mends it.
    if status == 402 or re.search(_CREDIT, text):
        return "credit"
    if status == 401 or re.search(_KEY, text):
        return "key"
    if status == 403:
        return "forbidden"
    if status == 429:
        return "rate_limit"
    if status in (408, 409):
        return "transient"
    if "model output limit was reached" in text:
        return "cut_off"
    if parameter := _rejected_parameter(text):
        return parameter
    if status == 413 or re.search(_OVERFLOW, text):
        return "overflow"
    if status in (404, 405):
        return "not_found"
    return "refused" if 300 <= status < 500 else "transient"


def _rejected_parameter(text: str) -> FaultKind | None:
    if re.search(_RESPONSES_ONLY, text):
        return "responses_only"
    if re.search(_CAP, text):
        if re.search(r"unsupported_parameter|not supported|unsupported parameter", text):
            return "cap_renamed"
        if re.search(_CAP_REFUSED, text):
            return "cap_too_large"
    if "temperature" in text:
        return "temperature"
    if re.search(r"reasoning.effort|does not support thinking", text):
        return "effort"
    return "tools" if re.search(r"\btool(s\b|.(use|choice|call))", text) else None


def _wait(header: str, text: str) -> float | None:
    if re.fullmatch(r"\d{1,9}(\.\d+)?", header):
        return float(header)
    delays = [
        60 * int(minutes or 0) + float(number) / (1000 if unit == "ms" else 1)
        for minutes, number, unit in re.findall(_DELAY, text)
    ]
    return max(delays, default=None)


def halt_for(fault: Fault, settings: ModelSettings, model: str) -> Halt:
    """The error that ends the run, with its remedy. Servers quote the key, so it is taken out."""
    key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
    detail = fault.detail.replace(key, "***") if len(key) > 3 else fault.detail
    detail = " ".join(detail.encode(errors="replace").decode().split())[:200].rstrip(".")
    address = re.sub(r"(?<=//)[^/]*@|\?.*", "", settings.base_url or "")
    server = f"The model server at {address}" if address else "OpenAI"
    match fault.kind:
        case "key":
            verb = "refused the key" if key else "wants a key"
            return Blocked(
                "key_refused",
                f"{server} {verb}; set OPENAI_API_KEY (the Action's `api-key`) to one that may "
                f"use {model}.",
            )
        case "forbidden":
            return Blocked(
                "access_denied",
                f"{server} forbids the request ({detail}); check that this key, and this "
                f"network, may use {model}.",
            )
        case "rate_limit":
            return Broken(
                "rate_limited",
                f"{server} is still at its rate limit ({detail}); wait, then resume the run.",
            )
        case "credit":
            return Blocked(
                "no_credit", f"{server} says that the credit or quota is used up; add to it."
            )
        case "not_found":
            return Blocked(
                "unknown_model",
                f"{server} does not serve {model} ({detail}); check --model, and that --base-url "
                "ends in the API's prefix, usually /v1.",
            )
        case "not_an_api":
            return Blocked(
                "not_a_model_server",
                f"{server} did not answer in JSON; point --base-url at an OpenAI-compatible API, "
                "which usually ends in /v1.",
            )
        case "transient":
            return Broken(
                "model_unavailable",
                f"{server} is not answering ({detail}); check --base-url and that it is running.",
            )
    return Broken(
        "model_refused", f"{server} refused the request ({detail}); check the model's settings."
    )
