import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from traceback_bot.config.load import load_settings, restore_settings
from traceback_bot.domain.errors import UsageError

CLEAN = 'model: "small"\nallow:\n  - "src/**"\ntime-limit: 10m\nnetwork: true\n'


def from_file(text):
    return load_settings(None, text=text.encode() if isinstance(text, str) else text, environ={})


def test_flags_beat_variables_and_variables_beat_the_file(tmp_path):
    (tmp_path / ".github").mkdir()
    (tmp_path / ".github/traceback.yml").write_text("model: file\nworkers: 3\nmax-calls: 5\n")
    variables = {"TRACEBACK_MODEL": "variable", "TRACEBACK_WORKERS": "4", "TRACEBACK_SEED": ""}
    found = load_settings(tmp_path, {"model": "flag", "workers": None}, environ=variables)
    assert (found.model, found.workers, found.max_calls, found.seed) == ("flag", 4, 5, None)


def test_a_project_in_a_subfolder_finds_the_file_at_the_top_but_not_above_it(tmp_path):
    for folder, model in ((tmp_path, "outside"), (tmp_path / "a", "inside")):
        (folder / ".github").mkdir(parents=True)
        (folder / ".github/traceback.yml").write_text(f"model: {model}\n")
    for top in ("a", "b"):
        (tmp_path / top / ".git").mkdir(parents=True)
        (tmp_path / top / "service").mkdir()
    assert load_settings(tmp_path / "a/service", environ={}).model == "inside"
    assert load_settings(tmp_path / "b/service", environ={}).model is None


def test_a_key_alone_does_not_turn_a_model_on():
    found = load_settings(None, environ={"OPENAI_API_KEY": "secret"})
    assert not found.wants_model
    assert "secret" not in str(found.model_dump(mode="json"))


def test_a_resumed_run_keeps_its_settings_and_takes_the_key_anew(monkeypatch):
    stored = from_file(CLEAN).model_dump(mode="json") | {"from_a_later_release": 1}
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    monkeypatch.setenv("TRACEBACK_MODEL", "other")
    found = restore_settings(stored, {"max_calls": 20})
    assert (found.model, found.time_limit, found.max_calls) == ("small", 600, 20)
    assert found.api_key.get_secret_value() == "secret"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("  - ", "\t- "),
        CLEAN.replace(": ", ":\u00a0"),
        CLEAN.replace('"small"', "\u201csmall\u201d"),
        CLEAN.replace("time-limit", "Time_Limit").replace("true", "Yes"),
        CLEAN.replace('allow:\n  - "src/**"', "allow: src/**"),
        f"---\n# caf\u00e9\n{CLEAN}seed:\n---\n".encode("latin-1"),
    ],
)
def test_the_file_as_people_save_it(saved):
    found = from_file(saved)
    assert found == from_file(CLEAN)
    assert (found.allow, found.time_limit, found.network) == (("src/**",), 600, True)


def test_scalars_keep_their_spelling():
    found = from_file("python: 3.10\nlabel: no\npytest-args: -k 'not slow'")
    assert (found.python, found.label, found.pytest_args) == ("3.10", "no", ("-k", "not slow"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "max-cals: 3",
            "Unknown key `max-cals` in .github/traceback.yml; did you mean `max-calls`",
        ),
        ("workers: many", "`workers` in .github/traceback.yml cannot be 'many'"),
        ("workers: 0", "greater than or equal to 1"),
        ("time-limit: soon", "such as 90, 10m or 2h"),
        ("model: a\nmodel: b", "Line 2 of .github/traceback.yml sets `model` a second time"),
        ("max_calls: 1\nmax-calls: 2", "twice"),
        ("api-key: abc", "set OPENAI_API_KEY instead"),
        ("allow:\n  - *.py", "Line 2 of .github/traceback.yml is not YAML"),
        ("- model", "`key: value` lines"),
        ("pytest-args: -k 'slow", "never closed"),
        ("allow: " + "[" * 5000, "nests more than"),
        ("allow: &a [x]\nenv: *a", "alias"),
        ("#" * 2_000_000, "KiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_names_its_fault(text, words):
    with pytest.raises(UsageError) as refusal:
        from_file(text)
    assert words in str(refusal.value)


PIECES = ["model", "allow", "prices", "time-limit", ":", " ", "\n", "-", "[", "]", "{", "}", "1"]
PIECES += ["&a", "*a", "!!x", "'", "?", "null", "nan", "\0", "---"]


@settings(derandomize=True, deadline=None)
@given(st.binary() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_file_is_read_or_refused_in_one_line(text):
    try:
        assert from_file(text).max_calls >= 0
    except UsageError as refusal:
        assert ".github/traceback.yml" in str(refusal)


def test_every_timeout_reads_a_time_as_the_time_limit_does():
    read = from_file("agent-timeout: 20m\nmodel-timeout: 1h\ntest-timeout: '1e2'")
    assert (read.agent_timeout, read.model_timeout, read.test_timeout) == (1200, 3600, 100)
    assert from_file("test-timeout: inf").test_timeout == float("inf")
