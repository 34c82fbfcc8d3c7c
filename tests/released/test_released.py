"""What a program could use in a release still works. surface.py made each record."""

import json
import pickle
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

from listenerlab import Trace, _released
from listenerlab.trace import Address
from released import surface

ROOT = Path(__file__).parents[2]
RECORDS = sorted(Path(__file__).parent.glob("*.json"))


@pytest.fixture(params=RECORDS, ids=lambda path: path.stem)
def record(request):
    return json.loads(request.param.read_text())


def takes_every_call(old, new):
    """Whether a function with the parameters `new` accepts each call that `old` did."""
    old, new = old.split(", "), new.split(", ")
    positional = old[: old.index("*")] if "*" in old else old
    added = (each for each in new if each not in old and each.rstrip("=") not in old)
    return (
        [each.rstrip("=") for each in new[: len(positional)]] == [e.rstrip("=") for e in positional]
        and all(each in new or f"{each}=" in new for each in old)
        and all(each.endswith("=") or each.startswith("*") for each in added)
    )


@pytest.mark.parametrize(
    ("new", "takes"),
    [
        ("a, b=, *, c=", True),
        ("a=, b=, d=, *, e=, c=", True),
        ("a, b, *, c=", False),
        ("a, d=, b=, *, c=", False),
        ("a, b=, *, c=, e", False),
        ("a, b=", False),
    ],
)
def test_what_counts_as_a_break(new, takes):
    assert takes_every_call("a, b=, *, c=", new) is takes


def test_every_name_is_there_and_takes_the_same_arguments(record):
    assert len(record["names"]) > 100
    for name, old in record["names"].items():
        found = resolve_name(name)
        if old:
            assert takes_every_call(old, surface.parameters(found)), name


def test_every_command_keeps_its_flags(record):
    now = surface.commands()
    assert "--bootstrap" in record["commands"]["listenerlab check"]
    for command, flags in record["commands"].items():
        assert set(flags) <= set(now[command]), command


@pytest.mark.parametrize("name", surface.RUNS)
def test_json_keeps_its_keys_and_the_command_its_exit_status(record, name):
    then, (status, data) = record["runs"][name], surface.run(name)
    assert status == then["status"]
    assert data.get("outcome") == then["json"].get("outcome")
    assert set(surface.key_paths(then["json"])) <= set(surface.key_paths(data))


@pytest.mark.parametrize("name", ["check --from", "doctor"])
def test_a_saved_trace_opens_and_draws(record, name):
    saved = record["runs"][name]["json"]
    trace = Trace.from_json(json.dumps(saved))
    assert (trace.outcome, len(trace.steps)) == (saved["outcome"], len(saved["steps"]))
    assert trace.connections[-1].failure
    assert saved["outcome"] in trace._repr_mimebundle_()["text/html"]


@pytest.mark.parametrize("path", _released.MOVED)
def test_an_old_path_can_be_imported_and_hides_no_module(path):
    assert not list((ROOT / "labs/listenerlab").glob(path.replace(".", "/") + ".py"))
    assert import_module(f"listenerlab.{path}").__name__ == f"listenerlab.{path}"


def test_a_pickle_finds_its_class_by_the_old_path():
    saved = b"clistenerlab.model.address\nAddress\n(Vkafka\nI9092\ntR."
    assert pickle.loads(saved) == Address("kafka", 9092)


def test_a_path_that_never_was_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import_module("listenerlab.model.nonsense")


# The example in that release's docs/model.md, and the way that its rules.ipynb reads the rules.
PROGRAM = """
import listenerlab
assert listenerlab.model.trace.Trace is listenerlab.Trace

from listenerlab.model import rules
from listenerlab.model.predict import predict
from listenerlab.readers.check import check
from listenerlab.readers.files import read_file, read_text
from listenerlab.views.report import render

deployment = read_file("compose/docker.yaml", environ={})
trace = predict(deployment, "service:app", "kafka0:9092")
report = check(deployment)
report = check(deployment, "host", "localhost:9092")
print(trace.outcome, trace.predicted, report.trace.outcome, report.exit_status)
print(render(report))
for table in (rules.VALIDATION, rules.START_UP, rules.CONNECTIONS, rules.WARNINGS):
    for name, rule in table.items():
        print(name, rule.when, rule.remedy, *rule.words)
"""


def test_a_program_for_4a2f773_runs_in_a_new_process():
    command = [sys.executable, "-W", "error", "-c", PROGRAM]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("advertised-unreachable True ok 0\n")
    assert "\nport-taken Two services claim one port of the host." in done.stdout
