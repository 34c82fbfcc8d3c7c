"""The browser's entry point, called natively."""

import json
import re
import subprocess
import sys
import zipfile

import pytest
import yaml
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from listenerlab.book import bundle, presets
from listenerlab.stack.paths import COMPOSE
from listenerlab.views.site import board, entry, playground
from listenerlab.views.switchboard import Switchboard

EXAMPLES = presets.load()
WORKING = EXAMPLES["From the book: docker.yaml"]


class Form:
    """A form as the page's script sees it."""

    def __init__(self, html):
        self.form = BeautifulSoup(html, "html.parser").form
        self.values = {each["name"]: self._value(each) for each in self.form.select("[name]")}

    @staticmethod
    def _value(control):
        if control.name == "select":
            return control.select_one("[selected]")["value"]
        return "on" if control.has_attr("checked") else control.get_text()[1:]

    def request(self, changes):
        fixed = {"view": self.form["data-view"], "data": self.form["data-data"]}
        return json.dumps({**fixed, "values": self.values | changes, "changed": list(changes)})

    def ask(self, **changes):
        changes = {name.replace("_", "-"): value for name, value in changes.items()}
        return json.loads(entry.answer(self.request(changes)))


PLAYGROUND = Form(playground.form(EXAMPLES))


@pytest.fixture(scope="module")
def widget():
    config = yaml.safe_load((COMPOSE / "three-listeners.yaml").read_text())
    places = {"app": "kafka0", "host": "localhost", "laptop": "docker-host.test"}
    controls = Switchboard.of("kafka0", config["services"]["kafka0"]["environment"], [""], places)
    return Form(board.revive(board.carrier(controls, json.dumps(config)) + "<p>Recorded</p>"))


def test_a_form_opens_on_the_answer_to_its_own_values(widget):
    for form in (widget, PLAYGROUND):
        answered = BeautifulSoup(form.ask()["regions"]["result"], "html.parser")
        assert answered.get_text() == form.form.select_one("[data-region=result]").get_text()


def test_other_outputs_are_left_alone():
    assert board.revive("<p>data-switchboard</p>") == "<p>data-switchboard</p>"


def test_a_client_that_moves_takes_its_own_port_unless_one_is_chosen_afterwards(widget):
    moved = widget.ask(bootstrap="9092", place="laptop")
    assert moved["summary"].startswith("Predicted from laptop: ok.")
    assert "selected>docker-host.test:29094<" in moved["regions"]["bootstrap"]
    chosen = widget.ask(place="laptop", bootstrap="9092")
    assert chosen["summary"].startswith("Predicted from laptop: advertised-unreachable.")


def test_a_listener_that_is_off_has_no_address_to_choose(widget):
    answer = widget.ask(on_2="", place="laptop")
    assert answer["disabled"] == ["host-2", "port-2"]
    assert answer["summary"].startswith("Predicted from laptop: bootstrap-unreachable.")


@pytest.mark.parametrize(
    ("mistake", "verdict"),
    list(
        zip(
            presets.MISTAKES,
            [
                "app: advertised-unreachable",
                "app: bootstrap-unreachable",
                "host: advertised-unresolvable",
                "host: advertised-unreachable",
                "host: bootstrap-unreachable",
                "host: broker-wont-start",
                "host: broker-wont-start",
            ],
            strict=True,
        )
    ),
)
def test_a_broken_example_opens_where_it_fails_and_offers_a_fix(mistake, verdict):
    answer = PLAYGROUND.ask(place="remote", bootstrap="stale.test:1", preset=f"Broken: {mistake}")
    assert answer["summary"].startswith(f"Predicted from {verdict}.")
    assert "<ins>" in answer["regions"]["result"]
    assert answer["values"]["bootstrap"] == ""


def test_a_fix_says_which_lines_it_changes():
    title, text = next(iter(EXAMPLES.items()))
    result = BeautifulSoup(PLAYGROUND.ask(preset=title)["regions"]["result"], "html.parser")
    assert [part.get_text() for part in result.select_one(".lab-diff")] == [
        f"At line {len(text.splitlines())} of your file",
        "- KAFKA_BOOTSTRAP_SERVERS: kafka0:9092",
        "+ KAFKA_BOOTSTRAP_SERVERS: kafka0:29092",
    ]


def test_typing_after_choosing_an_example_keeps_what_was_typed():
    answer = PLAYGROUND.ask(preset="From the book: ssl.yaml", text=WORKING, place="host")
    assert answer["values"] == {"preset": ""}
    assert answer["summary"].startswith("Predicted from host: ok.")


def test_the_protocol_follows_the_listener_unless_it_is_chosen():
    text = EXAMPLES["From the book: ssl.yaml"]
    assert ": ok." in PLAYGROUND.ask(text=text)["summary"]
    assert ": protocol-mismatch." in PLAYGROUND.ask(text=text, protocol="PLAINTEXT")["summary"]


def test_a_variable_is_taken_from_the_env_box():
    text = WORKING.replace("DOCKER://kafka0", "DOCKER://${NAME}")
    assert ": cannot-tell." in PLAYGROUND.ask(text=text)["summary"]
    assert ": ok." in PLAYGROUND.ask(text=text, env="NAME=kafka0")["summary"]


@pytest.mark.parametrize("title", EXAMPLES)
def test_the_guessed_address_is_usable_from_every_place(title):
    options = PLAYGROUND.ask(preset=title)["regions"]["place"]
    places = re.findall(r'value="([^"]+)"', options)
    assert places
    for place in places:
        assert PLAYGROUND.ask(text=EXAMPLES[title], place=place)["summary"].startswith("Predicted")


MARKUP = st.sampled_from(["<mine>", '"><mine x="', "'<mine>'", "</pre></svg></option><mine>"])


@settings(max_examples=200)
@given(st.sampled_from(list(re.finditer(r"[\w.]+", WORKING))), MARKUP, st.booleans())
def test_markup_in_any_word_of_a_file_stays_text(word, markup, replacing):
    text = WORKING[: word.start()] + markup + WORKING[word.end() if replacing else word.start() :]
    assert "<mine" not in json.dumps(PLAYGROUND.ask(text=text)["regions"])


@pytest.mark.parametrize("name", [name for name in PLAYGROUND.values if name != "preset"])
@given(st.one_of(MARKUP, st.text(max_size=20)))
@settings(max_examples=20)
def test_anything_in_any_control_is_answered_and_stays_text(name, value):
    regions = PLAYGROUND.ask(**{name: value})["regions"]
    assert regions["result"]
    assert "<mine" not in json.dumps(regions)


def test_the_archive_is_all_that_the_entry_point_needs(tmp_path):
    bundle.write_archive(archive := tmp_path / "listenerlab.zip")
    code = (
        "import sys; sys.path.insert(0, sys.argv[1]);"
        "from listenerlab.views.site.entry import answer; print(answer(input()))"
    )
    request = PLAYGROUND.request({"env": "A=b"})
    # -I and -S leave it the standard library and nothing else.
    command = [sys.executable, "-I", "-S", "-c", code, archive]
    said = subprocess.check_output(command, input=request, text=True, timeout=120)
    assert said.strip() == entry.answer(request)
    with zipfile.ZipFile(archive) as opened:
        assert sum("LICENSE" in name for name in opened.namelist()) == 3
