"""Holds every JSON reply to docs/openapi.yaml."""

import functools
import re

import jsonschema
import yaml

from .system import ROOT


@functools.cache
def specification():
    return yaml.load((ROOT / "docs/openapi.yaml").read_text(), yaml.CSafeLoader)


def find_operation(method, path):
    """Of the templates that match, the one with the fewest parameters."""
    paths = specification()["paths"]
    for template in sorted(paths, key=lambda template: template.count("{")):
        if method in paths[template] and re.fullmatch(re.sub(r"{.*?}", "[^/]+", template), path):
            return paths[template][method]
    return None


def check_reply(response):
    """An httpx response hook."""
    _, api, rest = response.request.url.path.partition("/api/")
    method, status = response.request.method.lower(), response.status_code
    is_json = response.headers.get("content-type", "").startswith("application/json")
    if not api or method == "head" or (status < 400 and not is_json):
        return

    response.read()
    where = f"{method.upper()} /api/{rest}"
    if status >= 400:
        assert status < 500 or status == 503, f"{where} gave {status}: {response.text}"
        assert is_json and response.json()["error"], f"{where} gave no cause: {response.text}"
        return

    operation = find_operation(method, api + rest)
    assert operation, f"{where} is not in the OpenAPI description"
    reply = {str(code): reply for code, reply in operation["responses"].items()}[str(status)]
    components = specification()["components"]
    if "$ref" in reply:
        reply = components["responses"][reply["$ref"].rpartition("/")[2]]
    schema = reply.get("content", {}).get("application/json", {}).get("schema", {})
    jsonschema.Draft202012Validator({**schema, "components": components}).validate(response.json())
