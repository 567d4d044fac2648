"""Makes openapi.json: the operations that the bot uses, out of GitHub's published description.

npm pack @octokit/openapi@24.0.0
python tests/support/github/extract_openapi.py octokit-openapi-24.0.0.tgz
"""

import json
import sys
import tarfile
from pathlib import Path

REPO = "/repos/{owner}/{repo}"
OPERATIONS = [
    "get /user",
    f"get {REPO}",
    f"get {REPO}/activity",
    f"get {REPO}/actions/runs/{{run_id}}",
    f"post {REPO}/actions/runs/{{run_id}}/cancel",
    f"get {REPO}/actions/workflows/{{workflow_id}}/runs",
    f"post {REPO}/check-runs",
    f"get {REPO}/collaborators/{{username}}/permission",
    f"get {REPO}/commits/{{ref}}/check-runs",
    f"get {REPO}/contents/{{path}}",
    f"post {REPO}/git/blobs",
    f"post {REPO}/git/commits",
    f"post {REPO}/git/trees",
    f"get {REPO}/issues",
    f"post {REPO}/issues",
    f"patch {REPO}/issues/{{issue_number}}",
    f"get {REPO}/issues/{{issue_number}}/comments",
    f"post {REPO}/issues/{{issue_number}}/comments",
    f"post {REPO}/issues/{{issue_number}}/reactions",
    f"patch {REPO}/issues/comments/{{comment_id}}",
    f"delete {REPO}/issues/comments/{{comment_id}}",
    f"post {REPO}/issues/comments/{{comment_id}}/reactions",
    f"get {REPO}/pulls",
    f"post {REPO}/pulls",
    f"get {REPO}/pulls/{{pull_number}}",
    f"patch {REPO}/pulls/{{pull_number}}",
]
PROSE = {"description", "title", "example", "examples", "discriminator", "default", "deprecated"}


def extract(whole):
    schemas = {}

    def resolve(node):
        path = node.get("$ref", "").split("/")
        return whole["components"][path[2]][path[3]] if "$ref" in node else node

    def trim(schema):
        """Drops the prose, and turns OpenAPI 3.0's `nullable` into JSON Schema."""
        if not isinstance(schema, dict):
            return schema
        if "$ref" in schema:
            name = schema["$ref"].rpartition("/")[2]
            if name not in schemas:
                schemas[name] = {}
                schemas[name] = trim(resolve(schema))
            return {"$ref": f"#/schemas/{name}"}
        kept = {}
        for key, value in schema.items():
            if key == "properties":
                kept[key] = {name: trim(part) for name, part in value.items()}
            elif key in ("oneOf", "anyOf", "allOf"):
                kept[key] = [trim(part) for part in value]
            elif key not in PROSE and key != "nullable" and not key.startswith("x-"):
                kept[key] = trim(value)
        return {"anyOf": [{"type": "null"}, kept]} if schema.get("nullable") else kept

    def json_of(message):
        return trim(resolve(message).get("content", {}).get("application/json", {}).get("schema"))

    operations = {}
    for name in OPERATIONS:
        verb, path = name.split()
        operation = whole["paths"][path][verb]
        parameters = [resolve(parameter) for parameter in operation.get("parameters", ())]
        operations[name] = {
            "query": {p["name"]: trim(p["schema"]) for p in parameters if p["in"] == "query"},
            "body": json_of(operation.get("requestBody", {})),
            "replies": {code: json_of(reply) for code, reply in operation["responses"].items()},
        }
    return operations, schemas


def main(archive):
    with tarfile.open(archive) as package:
        licence = package.extractfile("package/LICENSE").read().decode()
        whole = json.load(package.extractfile("package/generated/api.github.com.json"))
    operations, schemas = extract(whole)
    credit = {
        "source": "GitHub's OpenAPI description (github/rest-api-description, MIT), as packaged "
        f"in @octokit/openapi {whole['info']['version']}. Made by extract_openapi.py.",
        "licence": licence,
    }
    sections = [
        f'"{title}": {{\n'
        + ",\n".join(f'"{k}": {json.dumps(v, separators=(",", ":"))}' for k, v in section.items())
        + "\n}"
        for title, section in (("credit", credit), ("operations", operations), ("schemas", schemas))
    ]
    Path(__file__).with_name("openapi.json").write_text("{\n" + ",\n".join(sections) + "\n}\n")


if __name__ == "__main__":
    main(sys.argv[1])
