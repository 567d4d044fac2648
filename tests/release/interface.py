"""Describes the public interface of whichever Traceback is on the path.

`record.py` stores this description of a release, and the tests hold today's against it. So this
file may use only what the release and today's code both have.
"""

import inspect
import json
import re
import sys
from pathlib import Path

import typer.main
import yaml

import traceback_bot
from tests.support.projects import traceback
from traceback_bot import api
from traceback_bot.cli.main import build_app
from traceback_bot.web.server import create_app
from traceback_bot.web.supervisor import Supervisor

PACKAGE = Path(traceback_bot.__file__).parent
RECORDS = ("Event", "Request", "Result", "Ticket")


def describe():
    """Each part is a sorted list of facts, such as "audit --shard takes a value"."""
    parts = {
        "commands": _commands(),
        "settings": _schema(api.Settings, "Settings"),
        "records": (fact for name in RECORDS for fact in _schema(getattr(api, name), name)),
        "api": _api(),
        "action": _action(),
        "routes": _routes(),
    }
    return {name: sorted(set(facts)) for name, facts in parts.items()}


def required():
    """What a caller has to give. A later release may drop some of it, but may add nothing."""
    facts = [
        f"{name} {parameter.opts[0]}"
        for name, command in _cli().commands.items()
        for parameter in command.params
        if parameter.required
    ]
    facts += [
        f"api.{name}({parameter.name})"
        for name, function in _functions().items()
        for parameter in inspect.signature(function).parameters.values()
        if parameter.default is parameter.empty and "VAR" not in parameter.kind.name
    ]
    facts += [
        f"{name}.{key}"
        for name in (*RECORDS, "Settings")
        for key, field in getattr(api, name).model_fields.items()
        if field.is_required()
    ]
    facts += [
        f"input {name}" for name, about in _action_file()["inputs"].items() if about.get("required")
    ]
    return sorted(facts)


def printed_keys(name, repo, scratch):
    """The keys in the JSON of one of `PRINTING`, among the runs that `record.py` makes."""
    places = {"repo": repo, "out": scratch / "out.json"}
    arguments = [word.format(**places) for word in PRINTING[name].split()]
    ended = traceback(*arguments, "--json", cwd=repo, env={"TRACEBACK_PYTHON": sys.executable})
    assert ended.stdout, ended.stderr
    text = places["out"].read_text() if "{out}" in PRINTING[name] else ended.stdout
    return keys_in(json.loads(text))


# `fix`, `verify`, `audit`, `show`, `resume` and `stop` print a Result, whose keys are in `records`.
PRINTING = {
    "runs": "runs",
    "prune": "prune --dry-run --days 0 --keep 0",
    "refusal": "show no-such-run",
    "sarif": "merge shard-1 shard-2 --sarif {out}",
    "mutation report": "merge shard-1 shard-2 --mutation-report {out}",
    "doctor": "doctor",
    "apply": "apply fix",
    "init": "init --action acme/traceback@v1",
}


def keys_in(value, path=""):
    """Such as `.runs[].status`."""
    if isinstance(value, list):
        return sorted({key for item in value for key in keys_in(item, f"{path}[]")})
    if isinstance(value, dict):
        inner = (keys_in(item, f"{path}.{key}") for key, item in value.items())
        return sorted({*(f"{path}.{key}" for key in value), *(k for keys in inner for k in keys)})
    return []


def _cli():
    return typer.main.get_command(build_app())


def _commands():
    for name, command in {"traceback": _cli(), **_cli().commands}.items():
        yield name
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        for number, argument in enumerate(arguments, 1):
            yield f"{name} argument {number}"
            if argument.nargs == -1:
                yield f"{name} argument {number} may be repeated"
        for option in (each for each in command.params if each not in arguments):
            for flag in (*option.opts, *option.secondary_opts):
                yield f"{name} {flag} {'is a switch' if option.is_flag else 'takes a value'}"
                if option.multiple:
                    yield f"{name} {flag} may be repeated"


def _schema(model, name):
    schema = model.model_json_schema()

    def facts(node, path):
        if "$ref" in node:
            node = schema["$defs"][node["$ref"].rpartition("/")[2]]
        if "type" in node:
            yield f"{path}: {node['type']}"
        for value in node.get("enum", ()):
            yield f"{path} may be {value}"
        inner = [(path, each) for each in node.get("anyOf", ())]
        inner += [(f"{path}.{key}", each) for key, each in node.get("properties", {}).items()]
        inner += [(f"{path}[{n}]", each) for n, each in enumerate(node.get("prefixItems", ()))]
        steps = {"items": "[]", "additionalProperties": ".*", "propertyNames": " key"}
        inner += [(path + step, node[key]) for key, step in steps.items() if key in node]
        for place, each in inner:
            yield from facts(each, place) if isinstance(each, dict) else ()

    return facts(schema, name)


def _functions():
    exported = {name: getattr(api, name) for name in api.__all__}
    return {name: each for name, each in exported.items() if inspect.isfunction(each)}


def _api():
    yield from api.__all__
    for name, function in _functions().items():
        for number, each in enumerate(inspect.signature(function).parameters.values(), 1):
            default = "" if each.default is each.empty else f"={each.default!r}"
            stars = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**"}.get(each.kind.name, "")
            yield f"{name}({stars}{each.name}{default})"
            if each.kind is each.POSITIONAL_OR_KEYWORD:
                yield f"{name}: {each.name} is argument {number}"
    for status in api.Status:
        yield f"Status.{status.name} is {status.value}, and exits with {status.exit_code}"


def _action_file():
    return yaml.safe_load((PACKAGE.parents[1] / "action.yml").read_text())


def _action():
    action = _action_file()
    for name, about in action["inputs"].items():
        yield f"input {name}" + (f" = {about['default']}" if "default" in about else "")
    yield from (f"output {name}" for name in action["outputs"])


def _routes():
    app = create_app(Supervisor(Path.cwd(), {}), "token")
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield f"{method} {re.sub('<[^>]*>', '*', rule.rule)}"
