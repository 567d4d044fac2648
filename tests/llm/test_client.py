"""The real openai client against each way in which servers differ."""

import json
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from tests.support.model_server import DROP, ModelServer, Raw, completion, http_error
from traceback_bot.config.settings import ModelSettings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked, Broken, LimitReached, Stopped
from traceback_bot.domain.proposal import Message, Reply, Tokens, ToolCall
from traceback_bot.llm.client import ModelClient, check_endpoint, read_completion
from traceback_bot.llm.faults import Fault
from traceback_bot.llm.request import Tool, clip, estimate_tokens

HELLO = [Message(role="user", content="Hello")]
LOOK = Tool("look", "Shows code.", {"type": "object", "properties": {}})


class Hurried(Clock):
    """Notes each wait in place of waiting."""

    def __init__(self):
        super().__init__()
        self.waits = []

    def sleep(self, seconds):
        self.waits.append(seconds)


def client_for(server, clock=None, **options):
    return ModelClient(ModelSettings(base_url=server.url, **options), clock or Hurried())


def ask(*script, **options):
    with ModelServer(other=script) as server:
        reply = client_for(server, **options).complete("m", HELLO)
    return reply, [request.body for request in server.requests]


def read(response, messages=HELLO):
    return read_completion(json.dumps(response.body), messages)


def test_a_request_has_the_older_cap_and_no_temperature():
    reply, (sent,) = ask("Hi")
    assert reply.text == "Hi"
    assert sent == {
        "model": "m",
        "messages": [{"role": "user", "content": "Hello"}],
        "max_tokens": 8192,
    }


def test_rejected_parameters_are_changed_once_and_remembered():
    script = [
        http_error(
            400,
            "Unsupported parameter: 'max_tokens' is not supported with this model.",
            code="unsupported_parameter",
        ),
        http_error(400, "Unsupported value: 'temperature'", code="unsupported_value"),
        http_error(400, "max_completion_tokens is too large: 8192."),
        "Hi",
    ]
    with ModelServer(other=script) as server:
        client = client_for(server, temperature=0)
        replies = [client.complete("m", HELLO), client.complete("m", HELLO)]
        client.complete("another", HELLO, most=100)
    first, *_, accepted, again, other = [request.body for request in server.requests]
    assert first["temperature"] == 0
    assert accepted == again
    assert set(accepted) == {"model", "messages", "max_completion_tokens"}
    assert accepted["max_completion_tokens"] == 4096
    assert other["max_tokens"] == 100
    assert [reply.transport_retries for reply in replies] == [0, 0]


@pytest.mark.parametrize(
    "fault",
    [
        DROP,
        http_error(408, "slow"),
        http_error(409, "busy"),
        http_error(429, "Rate limit reached on max_tokens per minute, which must be less than 9"),
        Raw(502, "<html>Bad gateway</html>"),
        Raw(200, ""),
        Raw(200, {"choices": None, "error": {"code": 502, "message": "Provider failed"}}),
        Raw(200, {"choices": [{"error": {"code": 500, "message": "Provider failed"}}]}),
        Raw(200, {"choices": []}),
        completion("half", finish_reason="insufficient_system_resource"),
        completion("half", finish_reason="aborted"),
    ],
)
def test_a_passing_fault_is_retried_and_counted(fault):
    reply, _ = ask(fault, "Hi")
    assert (reply.text, reply.transport_retries) == ("Hi", 1)


def test_retries_obey_retry_after_up_to_a_limit_and_then_end():
    clock = Hurried()
    script = [http_error(429, "wait", headers={"Retry-After": after}) for after in (7, 9999, "x")]
    with ModelServer(other=script) as server, pytest.raises(Broken) as raised:
        client_for(server, clock).complete("m", HELLO)
    assert clock.waits == [7, 120, 30, 60]
    assert raised.value.reason == "rate_limited"


def test_a_server_that_stays_down_is_given_up_on_sooner():
    clock = Hurried()
    with ModelServer(other=[http_error(503, "Down")]) as server, pytest.raises(Broken) as raised:
        client_for(server, clock).complete("m", HELLO)
    assert (clock.waits, raised.value.reason) == ([0.5, 2, 6], "model_unavailable")


@pytest.mark.parametrize(
    ("body", "wait"),
    [
        ([{"error": {"code": 429, "message": "Quota", "details": [{"retryDelay": "41s"}]}}], 41),
        ({"error": {"message": "Rate limit reached. Please try again in 1m2.5s."}}, 62.5),
        ({"error": {"message": "Rate limit reached. Please try again in 250ms."}}, 0.25),
    ],
)
def test_a_wait_that_is_given_in_the_body_is_obeyed(body, wait):
    clock = Hurried()
    with ModelServer(other=[Raw(429, body), "Hi"]) as server:
        assert client_for(server, clock).complete("m", HELLO).text == "Hi"
    assert clock.waits == [wait]


def test_a_403_gives_the_servers_reason():
    refusal = http_error(403, "Country, region, or territory not supported")
    with ModelServer(other=[refusal]) as server, pytest.raises(Blocked) as raised:
        client_for(server, api_key="sk-secret").complete("m", HELLO)
    assert raised.value.reason == "access_denied"
    assert "territory not supported" in raised.value.message


def test_a_reply_that_trickles_ends_at_the_deadline():
    reply, sent = ask(Raw(trickles=True), "Hi", model_timeout=2)
    assert (reply.text, len(sent)) == ("Hi", reply.transport_retries + 1)
    assert reply.transport_retries >= 1


def test_a_cap_above_the_models_context_is_lowered():
    def small(request):
        cap = request.body["max_tokens"]
        problem = f"max_tokens={cap} cannot be greater than max_model_len=max_total_tokens=4096."
        return http_error(400, problem) if cap > 4096 else "Hi"

    reply, sent = ask(small)
    assert (reply.text, [body["max_tokens"] for body in sent]) == ("Hi", [8192, 1024])


OUTPUT_LIMIT = http_error(
    400, "Could not finish the message because max_tokens or model output limit was reached."
)


@pytest.mark.parametrize("empty", [completion("", finish_reason="length"), OUTPUT_LIMIT])
@pytest.mark.parametrize(
    ("options", "caps"),
    [
        ({}, [8192, 32768, 65536, 65536]),
        ({"reasoning_effort": "high"}, [32768, 65536, 65536, 65536]),
        ({"reply_tokens": 500}, [500] * 4),
    ],
)
def test_the_cap_rises_after_an_empty_cut_off_reply_unless_it_was_set(empty, options, caps):
    with ModelServer(other=[empty]) as server:
        client = client_for(server, **options)
        replies = [client.complete("m", HELLO) for _ in caps]
    assert [request.body["max_tokens"] for request in server.requests] == caps
    assert {(reply.text, reply.cut_off) for reply in replies} == {("", True)}


def test_the_reasoning_effort_is_sent_until_it_is_refused():
    refusal = http_error(400, "Unrecognized request argument supplied: reasoning_effort")
    _, sent = ask(refusal, "Hi", reasoning_effort="low")
    assert [body.get("reasoning_effort") for body in sent] == ["low", None]


def test_a_model_with_no_chat_api_is_asked_through_responses():
    call = ToolCall(id="c1", name="look", arguments='{"names": ["f"]}')
    output = [
        {"type": "reasoning", "summary": []},
        {"type": "message", "content": [{"type": "output_text", "text": "Hi"}]},
        {"type": "function_call", "call_id": "c1", "name": "look", "arguments": call.arguments},
    ]
    usage = {
        "input_tokens": 100,
        "input_tokens_details": {"cached_tokens": 60},
        "output_tokens": 30,
        "output_tokens_details": {"reasoning_tokens": 20},
    }
    script = [
        http_error(404, "This model is only supported in v1/responses."),
        Raw(body={"output": output, "usage": usage, "error": None}),
        Raw(body={"output": [], "incomplete_details": {"reason": "max_output_tokens"}}),
    ]
    with ModelServer(other=script) as server:
        client = client_for(server, reasoning_effort="low")
        first = client.complete("m", HELLO, tools=[LOOK])
        turn = [Message(role="assistant", content="", call=call), *HELLO]
        assert client.complete("m", HELLO + turn, tools=[LOOK]).cut_off
    assert (first.text, first.calls) == ("Hi", (call,))
    assert first.tokens == Tokens(prompt=100, cached=60, reasoning=20, answer=10)
    paths = [request.path for request in server.requests]
    assert paths == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    last = server.requests[-1].body
    assert (last["reasoning"], last["store"]) == ({"effort": "low"}, False)
    assert last["tools"][0]["name"] == "look"
    assert last["input"][2] == {"type": "function_call_output", "call_id": "c1", "output": "Hello"}


def test_refused_tools_are_dropped_for_good_unless_they_were_demanded():
    def without_tools(request):
        return http_error(400, "m does not support tools") if "tools" in request.body else "Hi"

    with ModelServer(other=[without_tools]) as server:
        client = client_for(server)
        assert [client.complete("m", HELLO, tools=[LOOK]).text for _ in "12"] == ["Hi", "Hi"]
        assert client_for(server, protocol="text").complete("m", HELLO, tools=[LOOK]).text == "Hi"
        assert ["tools" in each.body for each in server.requests] == [True, False, False, False]
        with pytest.raises(Broken, match="does not support tools"):
            client_for(server, protocol="tools").complete("m", HELLO, tools=[LOOK])


@pytest.mark.parametrize(("cached_price", "cost"), [({"cached": 0.5}, 0.0018), ({}, 0.003)])
def test_cached_tokens_have_their_own_price(cached_price, cost):
    usage = {"prompt_tokens": 1000, "completion_tokens": 100}
    usage["prompt_tokens_details"] = {"cached_tokens": 800}
    prices = {"m": {"prompt": 2, "answer": 10, **cached_price}}
    reply, _ = ask(completion("Hi", usage=usage), prices=prices)
    assert (reply.tokens.cached, reply.tokens.total) == (800, 1100)
    assert reply.cost == pytest.approx(cost)


def test_old_messages_that_were_dropped_silently_show_in_the_count():
    sizes = {"system": 400, "user": 2300, "assistant": 100}
    talk = [Message(role=role, content="word " * words) for role, words in sizes.items()] + HELLO
    assert read(completion("Hi", usage={"prompt_tokens": 450}), talk).overflow
    assert not read(completion("Hi", usage={"prompt_tokens": 2820}), talk).overflow


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (http_error(401, "Incorrect API key provided: sk-secret"), "key_refused"),
        (Raw(400, [{"error": {"code": 400, "message": "API key not valid."}}]), "key_refused"),
        (http_error(429, "You exceeded your quota", code="insufficient_quota"), "no_credit"),
        (http_error(402, "Payment required"), "no_credit"),
        (Raw(200, {"error": {"code": 402, "message": "No more"}}), "no_credit"),
        (http_error(404, "No model m for sk-secret"), "unknown_model"),
        (Raw(200, "<html>Sign in</html>", {"Content-Type": "text/html"}), "not_a_model_server"),
        (http_error(422, "Bad\nrequest from sk-secret"), "model_refused"),
    ],
)
def test_a_lasting_fault_ends_at_once_in_one_line_without_the_key(response, reason):
    with ModelServer(other=[response]) as server, pytest.raises((Blocked, Broken)) as raised:
        client_for(server, api_key="sk-secret").complete("m", HELLO)
    assert raised.value.reason == reason
    assert len(server.requests) == 1
    assert "sk-secret" not in raised.value.message
    assert "\n" not in raised.value.message


@pytest.mark.parametrize(
    "response",
    [
        http_error(400, "Too long", code="context_length_exceeded"),
        http_error(400, "This model's maximum context length is 4096 tokens."),
        http_error(400, "Too long", type="exceed_context_size_error"),
        http_error(500, "the request exceeds the available context size"),
        http_error(400, "prompt is too long: 9 tokens > 8 maximum"),
        Raw(400, [{"error": {"message": "The input exceeds the maximum number of tokens"}}]),
        Raw(413, "Request Entity Too Large"),
    ],
)
def test_each_way_to_say_that_the_prompt_is_too_long(response):
    reply, sent = ask(response)
    assert (reply.overflow, reply.text, len(sent)) == (True, "", 1)


def test_a_prompt_cut_silently_shows_in_the_count():
    long = [Message(role="user", content="word " * 6000)]
    assert read(completion("Hi", usage={"prompt_tokens": 4096}), long).overflow
    assert not read(completion("Hi", usage={"prompt_tokens": 6001}), long).overflow
    assert not read(completion("Hi", usage={"prompt_tokens": 10}), long).overflow


@pytest.mark.parametrize(
    ("response", "text"),
    [
        (completion("Hi", reasoning_content="Let me see"), "Hi"),
        (completion("Hi", reasoning="Let me see"), "Hi"),
        (completion("<think>Let me see</think>\nHi"), "Hi"),
        (completion("Let me see</think>Hi"), "Hi"),
        (completion("<think>Let me see"), ""),
        (completion(None, reasoning="Let me see", finish_reason="length"), ""),
    ],
)
def test_thinking_is_counted_apart_and_never_read(response, text):
    reply = read(response)
    assert reply.text == text
    assert reply.tokens.reasoning > reply.tokens.answer


@pytest.mark.parametrize("finish", ["stop", "content_filter", "tool_calls", "novel", None])
def test_only_length_counts_as_cut_off(finish):
    text = "```\nTAG = '</think>'\n```"
    reply = read(completion([{"type": "text", "text": text}], finish_reason=finish))
    assert (reply.text, reply.cut_off) == (text, False)
    assert read(completion(text, finish_reason="length")).cut_off


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        (
            {"completion_tokens": 30, "completion_tokens_details": {"reasoning_tokens": 20}},
            (20, 10),
        ),
        ({"completion_tokens": 30, "completion_tokens_details": None}, (0, 30)),
        ({"completion_tokens": 10, "total_tokens": 130}, (20, 10)),
        ({"completion_tokens": None}, (0, 1)),
    ],
)
def test_tokens_are_counted_three_ways(usage, expected):
    tokens = read(completion("Hi", usage={"prompt_tokens": 100, **usage})).tokens
    assert tokens == Tokens(prompt=100, reasoning=expected[0], answer=expected[1])


def test_prices_give_a_cost_and_a_cost_cap_needs_them():
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1200}
    prices = {"m": {"prompt": 2, "answer": 10}}
    assert ask(completion("Hi", usage=usage), prices=prices)[0].cost == pytest.approx(0.004)
    assert ask(completion("Hi", usage=usage))[0].cost is None
    with pytest.raises(ValidationError, match="a price for cheap"):
        ModelSettings(model="m", gap_model="cheap", max_cost=1, prices=prices)


@pytest.mark.parametrize("ending", [Stopped, LimitReached])
def test_a_stop_or_the_time_limit_does_not_wait_for_the_model(ending):
    release = threading.Event()
    clock = Clock(0.5 if ending is LimitReached else None)

    def never(_):
        if ending is Stopped:
            clock.stop()
        release.wait(60)
        return "Late"

    with ModelServer(other=[never]) as server:
        with pytest.raises(ending):
            client_for(server, clock).complete("m", HELLO)
        release.set()


def test_the_endpoint_check_tries_the_key_on_every_model():
    with ModelServer(key="right") as server:
        options = {"model": "a", "gap_model": "b", "base_url": f"{server.url}/chat/completions/"}
        check_endpoint(ModelSettings(**options, api_key="right\n"))
        assert [request.body["model"] for request in server.requests] == ["a", "b"]
        for key in ("wrong", "", "rïght"):
            with pytest.raises(Blocked) as raised:
                check_endpoint(ModelSettings(**options, api_key=key))
            assert raised.value.reason == "key_refused"


@pytest.mark.parametrize("url", ["localhost:8000/v1", "ftp://localhost", "http://", "http://a:b"])
def test_a_base_url_must_be_an_address(url):
    with pytest.raises(ValidationError, match="an address such as"):
        ModelSettings(base_url=url)


KEYS = ["choices", "message", "content", "usage", "error", "code", "text", "prompt_tokens"]
KEYS += ["output", "type", "tool_calls", "function", "name", "arguments"]
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(JSON, JSON)
def test_no_answer_crashes_the_reader(first, second):
    for body in (
        first,
        {"choices": [{"message": {"content": first, "tool_calls": second}}], "usage": second},
    ):
        assert isinstance(read_completion(json.dumps(body), HELLO), Reply | Fault)


def test_clipping_keeps_both_ends_within_the_budget():
    clipped = clip(f"start {'é' * 5000} end", 100)
    assert clipped.startswith("start")
    assert clipped.endswith("end")
    assert estimate_tokens(clipped) <= 100
