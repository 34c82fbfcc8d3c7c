"""Configurations reduced from public reports. tests/cases/README.md gives their format."""

import json
from pathlib import Path

import pytest

from listenerlab.check import check as check_file
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_file

CASES = Path(__file__).parents[1] / "cases"
HOST_ADDRESS = "203.0.113.10"


def reported_checks():
    # Every folder counts, so that one which has lost its case.json is an error.
    folders = sorted(path for path in CASES.iterdir() if path.is_dir())
    assert folders, f"There are no cases in {CASES}."
    for folder in folders:
        case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
        assert case["checks"], f"{folder.name} has no checks."
        for check in case["checks"]:
            name = f"{folder.name}-{check['from']}-{check['bootstrap']}"
            yield pytest.param(folder / case["file"], check, id=name)


@pytest.mark.parametrize(("file", "check"), list(reported_checks()))
def test_a_reported_case_gives_its_outcome(file, check):
    deployment = read_file(file, environ={}, port_forwards=check.get("port_forward", ()))
    trace = predict(
        deployment,
        check["from"],
        check["bootstrap"],
        host_address=HOST_ADDRESS,
        security_protocol=check.get("security_protocol", "PLAINTEXT"),
    )
    assert trace.outcome in (check["outcome"], check.get("also_fair")), trace.verdict


@pytest.mark.parametrize("folder", sorted(CASES.glob("k8s-*")), ids=lambda path: path.name)
def test_a_reported_manifest_as_a_whole_gives_its_exit_status(folder):
    case = json.loads((folder / "case.json").read_text(encoding="utf-8"))
    assert check_file(read_file(folder / case["file"])).exit_status in case["exits"]
