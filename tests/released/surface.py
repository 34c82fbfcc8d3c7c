"""Describes what a program can rely on: signatures, commands with their flags, and JSON keys.

To record a release, run this file with that release first on PYTHONPATH, and save what it prints
beside it as COMMIT.json. It finds the names in that release's own book and docs, and takes any
others as arguments.
"""

import inspect
import json
import re
import sys
from contextlib import chdir
from pathlib import Path
from pkgutil import resolve_name

import click
from click.testing import CliRunner

import listenerlab
from listenerlab.cli import main

CASE = Path(__file__).parents[1] / "cases" / "cp-container-on-host-listener"
RUNS = {
    "check": ["check", "compose.yaml"],
    "check --from": ["check", ".", "--from", "service:schemas", "--bootstrap", "core:9092"],
    "doctor": ["doctor", "127.0.0.1:1"],
}


def parameters(function):
    """As in `place, timeout=, *, settings=`, where `=` marks one that can be left out."""
    bare = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else 0)
        for each in inspect.signature(function).parameters.values()
    ]
    return str(inspect.Signature(bare))[1:-1].replace("=0", "=")


def callables(name):
    """The function of that name, or a class's constructor and public members."""
    found = resolve_name(name)
    if inspect.isfunction(found):
        return {name: parameters(found)}
    if not inspect.isclass(found):
        return {name: None}
    members = {name: None}
    for key, member in inspect.getmembers(found):
        home = getattr(getattr(member, "fget", member), "__module__", None) or ""
        if home.startswith("listenerlab") and (key == "__init__" or not key.startswith("_")):
            members[f"{name}.{key}"] = parameters(member) if inspect.isroutine(member) else None
    return members


def commands(command=main, path="listenerlab"):
    found = {path: sorted(flag for each in command.params for flag in each.opts if "-" in flag)}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            found |= commands(command.get_command(context, name), f"{path} {name}")
    return found


def key_paths(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from key_paths(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from key_paths(item, f"{path}.{key}")


def run(name):
    with chdir(CASE):
        result = CliRunner().invoke(main, [*RUNS[name], "--json"])
    return result.exit_code, json.loads(result.stdout)


def shown_names(root):
    pages = (p for top in ("book", "docs") for p in root.glob(f"{top}/**/*") if p.is_file())
    text = "\n".join(p.read_text(errors="ignore") for p in pages if p.suffix in (".md", ".ipynb"))
    names = {f"listenerlab.{name}" for name in listenerlab.__all__}
    for module, listed in re.findall(r"from (listenerlab[\w.]*) import ([\w, ]+)", text):
        names |= {f"{module}.{name}" for name in listed.split(", ")}
    return sorted((names | set(re.findall(r"listenerlab(?:\.\w+)+", text))) - {"listenerlab.zip"})


if __name__ == "__main__":
    names = [*shown_names(Path(listenerlab.__file__).parents[2]), *sys.argv[1:]]
    record = {
        "names": {key: value for name in names for key, value in callables(name).items()},
        "commands": commands(),
        "runs": {name: dict(zip(("status", "json"), run(name), strict=True)) for name in RUNS},
    }
    print(json.dumps(record, indent=1))
