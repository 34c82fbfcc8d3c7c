"""The browser's entry point, called natively."""

import json
import re
import subprocess
import sys
import zipfile
from html import unescape
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from incident_repairs import repairs
from listenerlab.book import bundle, presets
from listenerlab.views.site import entry, playground, playground_form
from listenerlab.workshop.starts import starts

EXAMPLES = presets.load()
WORKING = EXAMPLES["From the book: docker.yaml"]
STARTS = {each.key: each for each in starts()}
CASES = sorted(Path(__file__).parents[2].glob("cases/*/case.json"))
PROPERTIES = "zookeeper.connect=z:1\noffsets.topic.replication.factor=1\nadvertised.listeners={}\n"
ENV_FILE = "KAFKA_ZOOKEEPER_CONNECT=z:1\nKAFKA_ADVERTISED_LISTENERS=PLAINTEXT://{}:9092\n"
WITH_ENV_FILE = """\
services:
  kafka:
    image: confluentinc/cp-kafka:7.5.0
    ports: ["9092:9092"]
    env_file: {}
  z:
    image: zookeeper
"""


def ask(text, incident=None, **values):
    return json.loads(
        entry.answer(json.dumps({"values": {"text": text, **values}, "incident": incident}))
    )


def outcome(text, **values):
    return re.match(r"Predicted from .*?: ([\w-]+)\.", ask(text, **values)["summary"])[1]


def shown(answer):
    return BeautifulSoup(answer["html"], "html.parser")


def test_the_form_has_every_control_and_opens_on_its_own_answer():
    form = BeautifulSoup(playground_form.form(list(STARTS.values())), "html.parser").form
    assert {each["name"] for each in form.select("[name]")} ^ set(playground.BLANK) == {
        "source",
        "text",
    }
    first, *_ = carried = json.loads(form.script.string)["starts"].values()
    assert form.select_one("[data-region=result]").get_text() == shown(first["answer"]).get_text()
    for start in carried:
        assert start["answer"] == ask(start["text"], start["files"], place=start["answer"]["place"])


@pytest.mark.parametrize(
    ("mistake", "verdict", "line"),
    [
        (mistake, *expected)
        for mistake, expected in zip(
            presets.MISTAKES,
            [
                ("app: advertised-unreachable", "KAFKA_BOOTSTRAP_SERVERS"),
                ("app: bootstrap-unreachable", "KAFKA_BOOTSTRAP_SERVERS"),
                ("host: advertised-unresolvable", "KAFKA_ADVERTISED_LISTENERS"),
                ("host: advertised-unreachable", "KAFKA_ADVERTISED_LISTENERS"),
                ("host: bootstrap-unreachable", "KAFKA_LISTENERS"),
                ("host: broker-wont-start", "KAFKA_ADVERTISED_LISTENERS"),
                ("host: broker-wont-start", "KAFKA_LISTENER_SECURITY_PROTOCOL_MAP"),
            ],
            strict=True,
        )
    ],
)
def test_a_broken_example_opens_where_it_fails_and_its_fix_works(mistake, verdict, line):
    text = EXAMPLES[f"Broken: {mistake}"]
    answer = ask(text)
    assert answer["summary"].startswith(f"Predicted from {verdict}.")
    assert [text.split("\n")[n - 1].split(":")[0].strip() for n in answer["lines"]] == [line]
    assert outcome(**answer["fixes"][0][1], place=answer["place"]) == "ok"


def test_a_fix_shows_its_lines_whole_and_as_they_are_indented():
    text = next(iter(EXAMPLES.values())).rstrip() + "  # password: in the vault\n"
    assert [part.get_text() for part in shown(ask(text)).select_one(".lab-diff")] == [
        f"At line {len(text.splitlines())} of your file",
        "      KAFKA_BOOTSTRAP_SERVERS: kafka0:9092  # password: in the vault",
        "      KAFKA_BOOTSTRAP_SERVERS: kafka0:29092  # password: in the vault",
    ]


def test_a_fix_that_adds_a_listener_moves_the_client_to_it():
    text = EXAMPLES["Broken: the host is handed a container's name"]
    _, values = ask(text, place="host", bootstrap="localhost:9092")["fixes"][0]
    assert values["bootstrap"] == "localhost:19092"
    assert outcome(**values, place="host") == "ok"


def test_a_fix_keeps_the_letters_of_a_properties_file():
    text = "# Grüße, 日本\nbroker.rack=é\n" + PROPERTIES.format("PLAINTEXT://0.0.0.0:9092")
    assert ask(text)["fixes"][0][1]["text"] == text.replace("0.0.0.0", "localhost")


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.parent.name)
def test_a_public_report_gets_its_outcome_and_each_fix_is_the_diff_that_is_shown(path):
    case = json.loads(path.read_bytes())
    text = (path.parent / case["file"]).read_text(encoding="utf-8")
    others = (each for each in path.parent.glob("*env") if each.name != case["file"])
    env = "".join(each.read_text(encoding="utf-8") for each in others)
    for check in case["checks"]:
        client = {
            "place": check["from"],
            "bootstrap": check["bootstrap"],
            "protocol": check.get("security_protocol", "PLAINTEXT"),
            "forwards": ", ".join(check.get("port_forward", ())),
        }
        assert outcome(text, env=env, **client) in (check["outcome"], check.get("also_fair"))
        answer = ask(text, env=env, **client)
        for button in shown(answer).select("[data-fix]"):
            _, fixed = answer["fixes"][int(button["data-fix"])]
            before, after = f"{text}\n{env}".split("\n"), f"{fixed['text']}\n{fixed['env']}"
            diff = button.find_previous(class_="lab-diff")
            old, new = ([e.get_text() for e in diff.select(tag)] for tag in ("del", "ins"))
            assert sorted([*before, *new]) == sorted([*after.split("\n"), *old])


@pytest.mark.parametrize("host", ["192.168.1.20", "172.31.5.9", "kafka.example.com", "nas.local"])
@pytest.mark.parametrize("place", ["remote", "host"])
def test_the_machines_address_is_taken_from_the_file_and_that_is_said(host, place):
    answer = ask(PROPERTIES.format(f"PLAINTEXT://{host}:9092"), place=place)
    assert answer["summary"].startswith(f"Predicted from {place}: ok.")
    assert f"The file advertises {host}, so that is taken" in answer["html"]
    assert "203.0.113" not in answer["html"]


def test_so_it_is_in_a_compose_file_unless_the_reader_gives_another():
    text = WORKING.replace("127.0.0.1:9092", "9092").replace("//localhost:", "//192.168.1.20:")
    assert outcome(text, place="remote") == "ok"
    assert outcome(text, place="remote", address="198.51.100.7") == "advertised-unreachable"
    assert outcome(text, place="remote", bootstrap="198.51.100.7:9092") == "advertised-unreachable"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PROPERTIES.format("PLAINTEXT://localhost:9092"), "advertised-unreachable"),
        (WORKING, "bootstrap-unreachable"),
        # It may as well be a container's address.
        (
            WORKING.replace("127.0.0.1:9", "9").replace("//localhost:", "//172.18.0.2:"),
            "cannot-tell",
        ),
    ],
)
def test_where_the_file_has_no_address_the_reader_is_asked(text, expected):
    assert outcome(text, place="remote") == expected
    html = ask(text, place="remote")["html"]
    assert "Type it above" in html and "203.0.113" not in html


def test_the_protocol_follows_the_listener_unless_it_is_chosen():
    text = EXAMPLES["From the book: ssl.yaml"]
    assert outcome(text) == "ok"
    assert outcome(text, protocol="PLAINTEXT") == "protocol-mismatch"


@pytest.mark.parametrize(
    ("text", "env"),
    [
        (WORKING.replace("HOST://localhost", "HOST://${NAME}"), "NAME=localhost"),
        (ENV_FILE.format("${NAME}"), "NAME=localhost"),
        (WITH_ENV_FILE.format(".env"), ENV_FILE.format("localhost").replace(":1", ":2181")),
        (WITH_ENV_FILE.format("a/kafka.env"), ENV_FILE.format("localhost").replace(":1", ":2181")),
    ],
)
def test_variables_reach_every_kind_of_file_that_can_use_them(text, env):
    assert outcome(text, place="host", env=env) == "ok"
    assert outcome(text, place="host") != "ok"


def test_a_fix_may_be_in_the_variables():
    text, env = WITH_ENV_FILE.format("kafka.env"), ENV_FILE.replace(":1", ":2181")
    answer = ask(text, env=env.format("0.0.0.0"))
    assert "line 2 of Variables" in answer["html"] and answer["lines"] == []
    values = answer["fixes"][0][1]
    assert values["text"] == text and outcome(**values) == "ok"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (PROPERTIES.format("PLAINTEXT://localhost:9092"), "Variables is not used"),
        (WITH_ENV_FILE.format("[a.env, b.env]"), "several env files"),
    ],
)
def test_variables_that_cannot_be_used_are_not_passed_over_in_silence(text, said):
    assert said in ask(text, env="A=b")["html"]


def test_an_error_marks_its_line_and_too_much_text_is_refused():
    assert ask("services:\n\tkafka:\n")["lines"] == [2]
    assert "up to 200,000 characters" in ask(WORKING + "#" * 200_000)["summary"]


@pytest.mark.parametrize("title", EXAMPLES)
def test_the_guessed_address_is_usable_from_every_place(title):
    places = ask(EXAMPLES[title])["places"]
    assert places
    for place, _ in places:
        assert ask(EXAMPLES[title], place=place)["summary"].startswith("Predicted")


@pytest.mark.parametrize("repair", [e for e in repairs() if e.case.file_decides], ids=str)
def test_an_incident_passes_every_right_repair_and_no_wrong_one(repair):
    answer = ask(repair.text, STARTS[f"incident={repair.case.number}"].files)
    said = unescape(answer["html"])
    assert answer["solved"] == repair.is_right == (repair.case.explanation in said)
    assert answer["fixes"] == answer["lines"] == [] and "Advice" not in said
    assert ("<svg" in said) or repair.text != repair.case.starter


def test_an_incident_that_needs_a_certificate_is_not_offered():
    assert [n for n in range(1, 14) if f"incident={n}" not in STARTS] == [11, 12]


MARKUP = st.sampled_from(["<mine>", '"><mine x="', "'<mine>'", "</pre></svg></option><mine>"])


@pytest.mark.parametrize("key", ["From the book: docker.yaml", "incident=1"])
@settings(max_examples=100)
@given(st.data(), MARKUP, st.booleans())
def test_markup_in_any_word_of_a_file_stays_text(key, data, markup, replacing):
    text = STARTS[key].text
    start, end = data.draw(st.sampled_from([m.span() for m in re.finditer(r"[\w.]+", text)]))
    text = text[:start] + markup + text[end if replacing else start :]
    assert "<mine" not in ask(text, STARTS[key].files)["html"]


@pytest.mark.parametrize("name", playground.BLANK)
@given(st.one_of(MARKUP, st.text(max_size=20)))
@settings(max_examples=20)
def test_anything_in_any_control_is_answered_and_stays_text(name, value):
    html = ask(**{"text": WORKING, name: value})["html"]
    assert html and "<mine" not in html


def test_the_archive_is_all_that_the_entry_point_needs(tmp_path):
    bundle.write_archive(archive := tmp_path / "listenerlab.zip")
    code = (
        "import sys; sys.path.insert(0, sys.argv[1]);"
        "from listenerlab.views.site.entry import answer; print(answer(input()))"
    )
    request = json.dumps({"values": {"text": next(iter(EXAMPLES.values())), "env": "A=b"}})
    # -I and -S leave it the standard library and nothing else.
    command = [sys.executable, "-I", "-S", "-c", code, archive]
    said = subprocess.check_output(command, input=request, text=True, timeout=120)
    assert said.strip() == entry.answer(request)
    with zipfile.ZipFile(archive) as opened:
        assert sum("LICENSE" in name for name in opened.namelist()) == 3
