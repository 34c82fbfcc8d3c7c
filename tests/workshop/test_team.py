"""A team's own incidents, in a folder outside the package."""

import json
import re
import shutil

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from listenerlab import BadInput, Incident
from listenerlab.check.incidents import predicted_marks, read_ticket
from listenerlab.readers.files import read_text
from listenerlab.workshop import authoring
from listenerlab.workshop.cases import find

TICKET = (authoring.TEMPLATE / "incident.yaml").read_text()
STACK = (authoring.TEMPLATE / "compose.yaml").read_text()
STARTER = read_text(STACK)


@pytest.fixture
def team(tmp_path_factory, cli):
    """It has the number and the name of one of the book's."""
    folder = tmp_path_factory.mktemp("our incidents")
    assert cli("new", folder / "02-new-port").exit_code == 0
    return folder


def change(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def use_an_env_file(folder):
    """Moves the fault out of the Compose file."""
    line = "KAFKA_ADVERTISED_LISTENERS: DOCKER://broker:29092,HOST://localhost:9092"
    change(folder / "compose.yaml", f"      {line}\n", "")
    change(folder / "compose.yaml", "    ports:", "    env_file: settings/kafka.env\n    ports:")
    (folder / "settings").mkdir()
    (folder / "settings/kafka.env").write_text(line.replace(": ", "=") + "\n")


def test_the_template_passes_its_check_with_every_key_that_it_explains(cli, team):
    assert cli("check", team).exit_code == 0
    whole = re.sub(r"(?m)^( *)# (  - |[a-z_]+:)", r"\1\2", TICKET)
    ticket = read_ticket(whole, "incident.yaml", STARTER)
    assert ticket.taken_ports == (29092,) and len(ticket.allow) == 3
    assert ticket.requirements[1].may_dial == ("localhost", "*.shop.test")
    assert ticket.task.endswith("stays on this version. The name kafka must still resolve.")


def test_a_manifest_may_take_the_place_of_the_compose_file(cli, team):
    ours = find(18)
    shutil.copytree(ours.path.parent, folder := team / "03-outside")
    assert "ok   T3 03-outside" in cli("check", team).output
    with (ticket := folder / "incident.yaml").open("a") as file:
        file.write("taken_ports: [31001]\n")
        file.write("keep: [{path: Service/kafka-bootstrap.spec.ports, rule: It is not ours.}]\n")
    said = cli("check", folder).output
    assert "kafka-1-outside publishes port 31001" in said and "It is not ours." in said
    change(ticket, "pod:streams/orders", "pod:shop/orders")
    assert "Choose from: laptop, pod:streams/kafka-0" in cli("check", folder).output


@pytest.mark.parametrize("numbers", [(2, 17), (17, 2)])
def test_a_file_of_the_other_kind_is_no_repair(numbers):
    case, other = map(find, numbers)
    with pytest.raises(BadInput, match=r"is not a (Compose file|manifest)\."):
        predicted_marks(case, read_text(case.starter), read_text(other.solved))


def test_new_overwrites_nothing(cli, team):
    (path := team / "02-new-port/incident.yaml").write_text("mine")
    assert (cli("new", path.parent).exit_code, path.read_text()) == (2, "mine")


def test_its_progress_and_its_copy_are_apart_from_the_books(cli, team, tmp_path):
    assert cli("hint", "2", "--team", team).exit_code == 0
    assert "kcat -b kafka:29092" in cli("hint", "T2", "--team", team).output
    assert cli("hint").output.startswith("Hint 2 of 3")
    stored = json.loads((tmp_path / "progress.json").read_text())
    assert stored["incidents"] == {"new-port": {"hints": 1}, "team/new-port": {"hints": 2}}
    assert re.search(r"(?m)^T2 easy .* Orders stopped .*\[started\]$", cli("list").output)
    assert Incident("team/new-port").path != Incident("new-port").path


def test_the_variable_and_the_argument_name_the_folder_too(cli, team, monkeypatch):
    with pytest.raises(BadInput, match="--team"):
        Incident("T2")
    assert "T2 " in repr(Incident.list(team=team))
    monkeypatch.setenv("LISTENERLAB_TEAM_INCIDENTS", str(team))
    assert "renamed" in cli("solution", "t02").output


def test_a_fault_in_the_folder_stops_no_other_incident(cli, team):
    cli("new", team / "unnumbered")
    (team / "02-new-port/compose.yaml").unlink()
    listed = cli("list", "--team", team).output
    assert "has no compose.yaml" in listed and "T3 easy" in listed
    assert cli("hint", "unnumbered", "--team", team).exit_code == 0
    (team / "unnumbered").rename(team / "2-clash")
    assert "have the same number" in cli("check", team).stderr
    assert cli("hint", "1", "--team", team).exit_code == cli("list").exit_code == 0


def test_the_files_beside_it_are_copied_edited_and_reset(cli, team):
    use_an_env_file(folder := team / "02-new-port")
    for name in ("run.sh", "incident.yaml~", ".incident.yaml.swp"):
        (folder / name).touch(0o755)
    assert cli("check", team).exit_code == 0
    assert (
        "+KAFKA_ADVERTISED_LISTENERS=DOCKER://kafka" in cli("solution", "T2", "--team", team).output
    )
    (incident := Incident()).reset()
    copy = incident.path.parent
    assert {each.name for each in copy.iterdir()} == {incident.path.name, "run.sh", "settings"}
    assert (copy / "run.sh").stat().st_mode & 0o100
    (copy / "settings/kafka.env").write_text("my work")
    assert cli("reset", typed="n\n").exit_code == 1
    cli("reset", "--yes")
    assert "DOCKER://broker" in (copy / "settings/kafka.env").read_text()


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("title:", "titel:", "`titel` is unknown.\nDid you mean `title`?"),
        ("level: easy", "level: simple", "`level` cannot be 'simple'"),
        ("outcome: advertised-unresolvable", "outcome: ok", "`outcome` cannot be 'ok'"),
        ("format: 1", "format: 2", "`format` is not 1"),
        ("format: 1", "brokers: 2", "`brokers` should be a number from 1 to 1"),
        ("format: 1", "taken_ports: [80, x]", "`taken_ports[2]` should be a number"),
        ("format: 1", "allow: all", "`allow[1]` cannot be 'all'"),
        ("format: 1", "keep: [{path: services.x, rule: r}]", "`keep[1].path` leads to nothing"),
        ("format: 1", "keep: [{path: services.kafka}]", "`keep[1].rule` is missing"),
        ("format: 1", "keep: [{path: services.kafka, rule: r, ignoring: (}]", "`keep[1].ignoring`"),
        ("format: 1", "checks: {place: host}", "`checks` should be a list"),
        ("place: orders", "place: order", "`requirements[1].place` is 'order'"),
        ("place: orders", "place: kafka", "`requirements[1].bootstrap` is missing"),
        ("place: orders", "orders", "`requirements[1]` should be a mapping"),
        ("bootstrap: localhost:9092", "bootstrap: 9092", "`requirements[2].bootstrap` cannot be"),
        ("- Run getent", "- Try this: getent", "`hints[2]` should be text"),
        ('from: "DOCKER://broker', 'from: "DOCKER://brokr', "`edits[1].from` is in none"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_key(team, old, new, says):
    change(path := team / "02-new-port/incident.yaml", old, new)
    line = TICKET[: TICKET.index(old)].count("\n") + 1
    with pytest.raises(BadInput) as raised:
        find("T2", team)
    assert str(raised.value).startswith(f"{path}:{line}: {says}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(team, encoding):
    folder = team / "02-new-port"
    for name, text in (("incident", TICKET.replace("Orders", "Café")), ("compose", STACK)):
        (folder / f"{name}.yaml").unlink()
        (folder / f"{name}.yml").write_text(text, encoding, newline="\r\n")
    case = find("T2", team)
    assert (case.title[:4], case.starter) == ("Café", STACK)


_VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "orders", "services.kafka", "(", "a:1"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["place", "path", "rule", "settings", "to"]), inner)
    ),
    max_leaves=5,
)


@given(st.sampled_from([*yaml.safe_load(TICKET), "keep", "checks", "allow", "brokers"]), _VALUES)
def test_any_value_is_read_or_refused_by_its_key(key, value):
    try:
        ticket = read_ticket(yaml.safe_dump(yaml.safe_load(TICKET) | {key: value}), "t", STARTER)
    except BadInput as error:
        assert re.match(rf"t:\d+: `{key}", error.cause)
    else:
        assert ticket.task.startswith("It is solved")


@pytest.mark.parametrize(
    ("old", "new", "status", "says"),
    [
        ("advertised-unresolvable", "wrong-broker", 1, "failure is advertised-unresolvable"),
        ('to: "DOCKER://kafka', 'to: "DOCKER://other', 1, "With `edits` made, it still fails"),
        ("- place: orders", "# place: orders", 1, "passes before any repair"),
        ("# settings:", "settings:", 3, "Add --run"),
        ("title:", "name:", 2, "`name` is unknown"),
    ],
)
def test_check_says_what_is_wrong(cli, team, old, new, status, says):
    change(team / "02-new-port/incident.yaml", old, new)
    result = cli("check", team / "02-new-port")
    assert (result.exit_code, says in result.output) == (status, True), result.output


@pytest.mark.parametrize(
    ("allowance", "old", "new"),
    [
        ("client-commands", "sleep infinity", "sleep 1000"),
        ("network-moves", "    command:", "    network_mode: service:kafka\n    command:"),
        (
            "new-services",
            "SERVERS: kafka:29092",
            "SERVERS: door:1\n  door: {image: listenerlab, command: 'forward 1=kafka:29092'}",
        ),
    ],
)
def test_a_ticket_can_allow_what_is_otherwise_refused(allowance, old, new):
    def passes(text):
        ticket = read_ticket(text, "incident.yaml", STARTER)
        repaired = read_text(ticket.repaired(STACK).replace(old, new))
        return all(mark.ok for mark in predicted_marks(ticket, STARTER, repaired))

    assert (passes(TICKET), passes(f"{TICKET}allow: [{allowance}]")) == (False, True)


@pytest.mark.lab
def test_real_brokers_check_it_and_verify_records_it(cli, team):
    use_an_env_file(team / "02-new-port")
    assert authoring.verdict(find("T2", team), run=True)[0] == 0
    (incident := Incident("T2", team=team)).reset()
    change(incident.path.with_name("settings") / "kafka.env", "//broker", "//kafka")
    try:
        assert incident.verify().passed
    finally:
        incident.stack.down()
    assert cli("list").output.endswith("[solved]\n")


def test_two_teams_incidents_of_one_name_are_not_mixed_up(cli, team, tmp_path):
    other, mine = tmp_path / "other", tmp_path / "mine"
    assert cli("new", other / "02-new-port").exit_code == 0
    change(other / "02-new-port/compose.yaml", "services:", "# Another team's.\nservices:")
    Incident("T2", mine, team=team).reset()
    assert "[started]" in Incident.list(mine, team=team).lines
    assert "[started]" not in Incident.list(mine, team=other).lines
    theirs = Incident("T2", mine, team=other)
    with pytest.raises(BadInput, match="another incident of this name"):
        theirs.verify()
    theirs.reset(discard_my_edits=True)
    assert "Another team's" in theirs.path.read_text()
