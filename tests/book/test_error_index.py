"""Real clients under real faults print each line of the error index, and `explain` reads them.

Each row of catalogue/log_lines names its runs: a client and a fault, or a command in
error_runs.py. Each must print the line, or, in the section on a running broker, make the broker
log it. `marking.py` says what is asked of `explain`. The lines about Kubernetes are held against
that chapter's own run, by its checks.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pytest

from book import marking
from book.client_runs import ROLES, Batch, Run, at_level, faulty_cluster, make, runs_of
from book.error_runs import COMMANDS
from book.faults import FAULTS, PASSWORD, WRONG_PASSWORD
from listenerlab import LabError
from listenerlab.book import checks
from listenerlab.catalogue import reported
from listenerlab.catalogue.log_lines import LINES, broker_running, broker_starting, kubernetes
from listenerlab.catalogue.log_lines.records import LogLine
from listenerlab.explain import explain
from listenerlab.views import error_index
from logs import FRAMINGS, buried

BOOK = Path(__file__).parents[2] / "book"
BATCHES = (
    ("java",),
    ("spring", "connect"),
    ("spark", "kafkajs"),
    ("confluent", "kcat"),
    ("kafka-python",),
    ("kafka-python-2", "aiokafka"),
    ("sarama", "kafka-go", "franz-go"),
)
CASES = {}
for run in (run for client in ROLES for run in runs_of(client)):
    CASES.setdefault(f"{run.client} {run.fault}", []).append(run)


class Claim(NamedTuple):
    line: LogLine
    by_the_broker: bool
    run: str


CLAIMS = [
    Claim(line, line in broker_running.SECTION.lines, run)
    for line in LINES
    if line not in kubernetes.SECTION.lines
    for run in line.runs
]


def unprinted(name, output):
    claims = (claim for claim in CLAIMS if claim.run == name and not claim.by_the_broker)
    return [claim.line.text for claim in claims if not claim.line.is_in(output)]


def printed_by(logs):
    return "\n".join(at_level(marked, "info") for marked in logs.values())


@pytest.fixture(scope="module")
def stack():
    with faulty_cluster() as stack:
        yield stack


@pytest.fixture(scope="module")
def logs(stack):
    """The marked log of each run, by client and fault."""
    made = {}

    def of(name):
        return {run: made[run] for run in CASES[name]}

    for clients in BATCHES:
        made |= make(stack, [run for client in clients for run in runs_of(client)])
    # A client that is starved of the processor really times out, and a few lines depend on a race.
    doubtful = list(CASES)
    for _ in range(3):
        doubtful = [
            n for n in doubtful if unprinted(n, printed_by(of(n))) or marking.shortfall(of(n))
        ]
        if doubtful:
            print("Again:", doubtful)
            made |= make(stack, [run for name in doubtful for run in CASES[name]])
    return {name: of(name) for name in CASES}


@pytest.fixture(scope="module")
def outputs(stack):
    """What each command printed. Many never end."""

    def output(name):
        job = stack.spawn("app", COMMANDS[name])
        with suppress(LabError):  # Each claim's own test then shows what was printed instead.
            stack.wait_until(name, lambda: not unprinted(name, job.output), timeout=40)
        return job.stop("KILL").output

    with ThreadPoolExecutor(4) as pool:
        return dict(zip(COMMANDS, pool.map(output, COMMANDS), strict=True))


@pytest.fixture(scope="module")
def brokers_log(stack, logs):
    return stack.logs("kafka1")


@pytest.mark.lab
@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: f"{claim.run}: {claim.line.text[:30]}")
def test_the_line_is_really_printed(logs, outputs, brokers_log, claim):
    output = outputs[claim.run] if claim.run in COMMANDS else printed_by(logs[claim.run])
    output = brokers_log if claim.by_the_broker else output
    assert claim.line.is_in(output), f"No {claim.line.text!r} in:\n{output[-4000:]}"


@pytest.mark.lab
@pytest.mark.parametrize("name", CASES)
def test_explain_is_right_or_says_that_it_cannot_tell(logs, name):
    assert marking.shortfall(logs[name]) is None


@pytest.mark.lab
@pytest.mark.parametrize("client", ROLES)
def test_explain_names_the_connection_and_its_address(logs, client):
    named = 0
    for name, marked in logs.items():
        for run, found in (
            marking.at_info(marked).items() if CASES[name][0].client == client else ()
        ):
            fault = FAULTS[run.fault]
            if found.cause and found.connection and found.address:
                is_advertised = fault.failing or run.fault == "shared address"
                assert found.connection == ("advertised" if is_advertised else "bootstrap"), run
                host, port = (fault.failing or fault.bootstrap).split(":")
                assert found.address == host or found.address.endswith(f":{port}"), run
                named += 1
    assert named >= (2 if client == "spark" else 8)


@pytest.mark.lab
@pytest.mark.parametrize("client", ROLES)
def test_no_framing_or_depth_changes_an_answer_and_no_password_is_shown(logs, client, monkeypatch):
    runs = {run: marked for each in logs.values() for run, marked in each.items()}
    found = marking.at_info({run: marked for run, marked in runs.items() if run.client == client})
    assert found
    for number, (run, plain) in enumerate(found.items()):
        log, bootstrap = at_level(runs[run], "info"), FAULTS[run.fault].bootstrap
        name, frame = list(FRAMINGS.items())[number % len(FRAMINGS)]
        framed = explain(frame(log), bootstrap)
        assert (framed.outcome, framed.cause) == (plain.outcome, plain.cause), (run, name)
        assert not any(secret in framed.to_json() for secret in (PASSWORD, WRONG_PASSWORD))
        # There, two lines that give two brokers one address would count as one line.
        if plain.cause and run.fault != "shared address":
            with buried(monkeypatch):
                assert explain(log, bootstrap).outcome == plain.outcome, run


@pytest.mark.lab
@pytest.mark.parametrize("line", broker_starting.SECTION.lines, ids=lambda line: line.text[:30])
def test_explain_says_why_a_broker_will_not_start(outputs, line):
    found = explain(outputs[line.runs[0]])
    assert (found.outcome, found.trace.advice) == ("broker-wont-start", (line.rules[0].remedy,))


@pytest.mark.lab
@pytest.mark.parametrize(
    ("port", "said", "outcome"),
    [
        (9092, "Invalid receive", "protocol-mismatch"),
        (9093, "disabled api", "protocol-mismatch"),
        (9106, "SSL handshake failed", "cannot-tell"),
        (9109, "during SASL handshake", "auth-required"),
        (9109, "Invalid username", "auth-failed"),
        (9109, "Unsupported SASL mechanism", "auth-failed"),
    ],
)
def test_explain_reads_what_the_broker_logs_of_a_client(brokers_log, port, said, outcome):
    records = ("[20" + record for record in brokers_log.split("\n[20"))
    found = explain("\n".join(r for r in records if f":{port}-" in r and said in r))
    assert (found.outcome, found.connection) == (outcome, "incoming")


@pytest.mark.lab
@pytest.mark.parametrize("client", ["java", "aiokafka", "kafkajs"])
def test_a_debug_log_shows_that_a_record_was_delivered(logs, client):
    log = at_level(logs[f"{client} healthy"][Run(client, "healthy", "produce")], "debug")
    assert explain(log).trace.verdict == reported.WORKS


@pytest.mark.lab
def test_a_restart_is_told_from_a_wrong_address_and_is_seen_to_end(stack, brokers_log):
    runs = [Run(client, "healthy", "consume") for client in ("java", "confluent")]
    batch = Batch(stack, runs, seconds=230, patience=30)

    def every_log(what, holds):
        found = []

        def all_hold():
            logs = [at_level(marked, "debug") for marked in batch.logs().values()]
            found[:] = [explain(log) for log in logs if log]
            return len(found) == len(runs) and all(map(holds, found))

        try:
            stack.wait_until(what, all_hold, timeout=90)
        except LabError as error:
            pytest.fail("\n".join([str(error), *(each.to_json() for each in found)]))
        return found

    every_log("the clients to work", lambda found: found.trace.verdict == reported.WORKS)
    stack.kill("kafka1")
    for found in every_log("the clients to fail", lambda found: found.cause):
        assert found.likely_cause == reported.WENT_DOWN
        assert reported.ADD_A_LISTENER not in found.trace.advice
    stack.start("kafka1")
    for found in every_log("the clients to recover", lambda found: found.outcome == "ok"):
        assert found.trace.verdict == reported.RECOVERED
        assert found.others and all(other.is_over for other in found.others)
    batch.job.stop("KILL")


def test_the_page_is_what_the_catalogue_says():
    command = [sys.executable, "-m", error_index.__name__]
    printed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    page = (BOOK / "reference/errors.md").read_text(encoding="utf-8")
    assert page == printed, f"The error index is out of date. Run: {error_index.COMMAND}"


def test_no_line_is_listed_twice():
    assert len({line.text for line in LINES}) == len(LINES) >= 20
    assert len({line.anchor for line in LINES}) == len(LINES)


def test_the_catalogue_and_the_runs_name_each_other():
    assert [line.text for line in LINES if not line.runs] == []
    named = {claim.run for claim in CLAIMS}
    assert set(COMMANDS) <= named <= {*COMMANDS, *CASES}


@pytest.mark.parametrize("run", [run for line in kubernetes.SECTION.lines for run in line.runs])
def test_the_kubernetes_chapter_checks_that_its_lines_are_printed(run):
    section = checks.sections(checks.FOLDER / "11e-kubernetes.py")[run]
    assert f'as_in_the_index("{run}", ' in section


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
    line = LINES[0]._replace(text="node (…) failed.", only="")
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
