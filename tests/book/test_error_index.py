"""Every line in the error index is printed by a real program that has the fault described.

Each row of catalogue/log_lines names its commands in error_runs.py. Each of them must print the
line, or, in the section on a running broker, make the broker log it.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pytest

from book.error_runs import RUNS, faulty_cluster
from listenerlab import LabError
from listenerlab.catalogue.log_lines import LINES, broker_running, broker_starting
from listenerlab.catalogue.log_lines.records import LogLine
from listenerlab.views import error_index

BOOK = Path(__file__).parents[2] / "book"


class Claim(NamedTuple):
    line: LogLine
    source: str
    run: str


CLAIMS = [
    Claim(line, "log" if line in broker_running.SECTION.lines else "run", run)
    for line in LINES
    for run in line.runs
]


def capture(stack, name):
    """Run one command until all that the catalogue expects of it has appeared. Many never end."""
    claims = [claim for claim in CLAIMS if claim.run == name]
    job = stack.spawn("app", RUNS[name])

    def said():
        logged = any(claim.source == "log" for claim in claims)
        return {"run": job.output, "log": stack.logs("kafka1") if logged else ""}

    def complete():
        sources = said()
        return all(claim.line.is_in(sources[claim.source]) for claim in claims)

    with suppress(LabError):  # Each claim's own test then shows what was printed instead.
        stack.wait_until(name, complete, timeout=40)
    job.stop("KILL")
    return said()


@pytest.fixture(scope="module")
def captured():
    with faulty_cluster() as stack, ThreadPoolExecutor(4) as pool:
        return dict(zip(RUNS, pool.map(lambda name: capture(stack, name), RUNS), strict=True))


@pytest.mark.lab
@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: f"{claim.run}: {claim.line.text[:30]}")
def test_the_line_is_really_printed(captured, claim):
    output = captured[claim.run][claim.source]
    assert claim.line.is_in(output), f"No {claim.line.text!r} in:\n{output[:4000]}"


def test_the_page_is_what_the_catalogue_says():
    command = [sys.executable, "-m", error_index.__name__]
    printed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    page = (BOOK / "reference/errors.md").read_text(encoding="utf-8")
    assert page == printed, f"The error index is out of date. Run: {error_index.COMMAND}"


def test_no_line_is_listed_twice():
    assert len({line.text for line in LINES}) == len(LINES) >= 20


def test_the_catalogue_and_the_runs_name_each_other():
    assert [line.text for line in LINES if not line.runs] == []
    assert {claim.run for claim in CLAIMS} == set(RUNS) != set()


@pytest.mark.parametrize("file", sorted({line.chapter.file for line in LINES}))
def test_every_entry_leads_to_a_chapter(file):
    assert (BOOK / file).is_file()


@pytest.mark.parametrize("line", broker_starting.SECTION.lines, ids=lambda line: line.text[:30])
def test_a_refusal_to_start_cites_a_rule(line):
    assert line.rules


@pytest.mark.parametrize(
    ("line", "rule"),
    [pytest.param(line, rule, id=rule.name) for line in LINES for rule in line.rules if rule.words],
)
def test_a_line_holds_the_words_of_its_rule(line, rule):
    assert any(words in line.text for words in rule.words)


def test_only_the_ellipsis_is_a_wildcard():
    line = LINES[0]._replace(text="node (…) failed.")
    assert line.is_in("INFO starting\nWARN node (kafka1:9092) failed.\n")
    assert not line.is_in("node (kafka1:9092) failed!")
    assert not line.is_in("node (kafka1\n:9092) failed.")
    assert not line.is_in("node (kafka1\r:9092) failed.")


def test_check_and_doctor_do_not_load_the_log_lines():
    # A command imports the part that does its work only when it runs.
    parts = ["cli.check", "check", "readers.files", "views.report", "cli.doctor", "probe.probing"]
    modules = ", ".join(f"listenerlab.{part}" for part in parts)
    program = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "listenerlab.catalogue.causes" in loaded
    assert "listenerlab.catalogue.log_lines" not in loaded
