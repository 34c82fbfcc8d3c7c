"""Each format is decoded as its real reader does it.

The expected values are what `docker compose config` 5.5 and Java 17's Properties.load give.
"""

import pytest
from click.testing import CliRunner

from listenerlab.cli import main
from listenerlab.errors import BadInput
from listenerlab.readers.decoding import MAX_BYTES
from listenerlab.readers.files import read_file
from listenerlab.readers.properties import parse_properties
from prediction.projects import compose, kafka

SAVED_AS = {
    "UTF-8": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16 LE": lambda text: f"\ufeff{text}".encode("utf-16-le"),
    "UTF-16 BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-16 LE, no BOM": lambda text: text.encode("utf-16-le"),
    "UTF-16 BE, no BOM": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    # The second byte of this character is a backslash.
    "Shift-JIS": lambda text: text.replace("é", "表").encode("shift_jis"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}
MARKED_UTF_16 = ["UTF-16 LE", "UTF-16 BE"]
OTHER_WIDE = ["UTF-16 LE, no BOM", "UTF-16 BE, no BOM", "UTF-32"]
LEGACY = ["Shift-JIS", "Windows-1252"]
NOT_TEXT = " is not a text file, or is in UTF-16 or UTF-32"

COMPOSE = "name: lab\n# é\n" + compose(kafka=kafka(env={"BROKER_RACK": "RACK"}))
PROPERTIES = "node.id=1\n# é\nlisteners=PLAINTEXT://:9092\nbroker.rack=xéy\n"
ENV = "KAFKA_NODE_ID=1\n# é\nKAFKA_BROKER_RACK=xéy\n"
# The name of an env file, and the broker in a Compose file beside it that uses it.
ENV_FILES = {
    ".env": kafka(env={"NODE_ID": "$KAFKA_NODE_ID", "BROKER_RACK": "$KAFKA_BROKER_RACK"}),
    "kafka.env": kafka(env={"NODE_ID": None}, env_file="kafka.env"),
    "alone.env": None,
}
MOUNT = ["./server.properties:/mnt/shared/config/server.properties"]
PROPERTIES_USERS = {"alone": None, "mounted": {"image": "apache/kafka:4.1.0", "volumes": MOUNT}}

every_env_file = pytest.mark.parametrize(("name", "user"), ENV_FILES.items(), ids=ENV_FILES)
alone_or_mounted = pytest.mark.parametrize("user", PROPERTIES_USERS.values(), ids=PROPERTIES_USERS)


def saved(folder, name, data, user=None):
    """The path to check: the file itself, or a Compose file whose service `user` refers to it."""
    (folder / name).write_bytes(data)
    if user is None:
        return folder / name
    (folder / "compose.yaml").write_text(compose(kafka=user))
    return folder / "compose.yaml"


def settings_in(path):
    (service,) = read_file(path, environ={}).services.values()
    return service.broker.settings


def check(*arguments, stdin=None):
    arguments = ["check", *map(str, arguments)]
    return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)


def refusal(*arguments, stdin=None):
    result = check(*arguments, stdin=stdin)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "as UTF-8" in result.stderr
    return result.stderr


@pytest.mark.parametrize("way", ["UTF-8", "BOM", "CRLF", "CR", *MARKED_UTF_16])
def test_a_compose_file_that_compose_reads(tmp_path, way):
    text = COMPOSE.replace("RACK: RACK", "RACK: xéy")
    path = saved(tmp_path, "compose.yaml", SAVED_AS[way](text))
    rack = settings_in(path)["broker.rack"]
    assert rack.value == "xéy"
    assert "xéy" in text.split("\n")[rack.origin.line - 1]
    assert check(path).exit_code == check("-", stdin=path.read_bytes()).exit_code == 0


@pytest.mark.parametrize(
    ("way", "cause"),
    [(way, ":2: this line is not UTF-8") for way in LEGACY] + [(w, NOT_TEXT) for w in OTHER_WIDE],
)
def test_a_compose_file_that_compose_refuses(tmp_path, way, cause):
    data = SAVED_AS[way](COMPOSE)
    assert f"bad.yaml{cause}" in refusal(saved(tmp_path, "bad.yaml", data))
    assert f"stdin{cause}" in refusal("-", stdin=data)
    good = saved(tmp_path, "good.yaml", COMPOSE.encode())
    assert f"bad.yaml{cause}" in refusal(good, tmp_path / "bad.yaml")


@every_env_file
@pytest.mark.parametrize(
    ("way", "rack"),
    [
        ("UTF-8", "xéy"),
        ("BOM", "xéy"),
        ("CRLF", "xéy"),
        ("Shift-JIS", "x\ufffd\\y"),
        ("Windows-1252", "x\ufffdy"),
    ],
)
def test_an_env_file_that_compose_reads(tmp_path, name, user, way, rack):
    found = settings_in(saved(tmp_path, name, SAVED_AS[way](ENV), user))
    assert (found["node.id"].value, found["broker.rack"].value) == ("1", rack)


@every_env_file
@pytest.mark.parametrize(
    ("way", "cause"),
    [(way, NOT_TEXT) for way in MARKED_UTF_16 + OTHER_WIDE]
    + [("CR", ":1: this line ends in a carriage return alone")],
)
def test_an_env_file_that_compose_cannot_use(tmp_path, name, user, way, cause):
    assert f"{name}{cause}" in refusal(saved(tmp_path, name, SAVED_AS[way](ENV), user))


@pytest.mark.parametrize("way", LEGACY)
def test_a_raw_env_file_must_be_utf_8(tmp_path, way):
    user = kafka(env={"NODE_ID": None}, env_file=[{"path": "raw.env", "format": "raw"}])
    found = settings_in(saved(tmp_path, "raw.env", SAVED_AS["BOM"](ENV), user))
    assert (found["node.id"].value, found["broker.rack"].value) == ("1", "xéy")
    path = saved(tmp_path, "raw.env", SAVED_AS[way](ENV), user)
    assert "raw.env:2: this line is not UTF-8" in refusal(path)


@every_env_file
def test_two_env_files_that_were_joined_with_their_byte_order_marks(tmp_path, name, user):
    path = saved(tmp_path, name, SAVED_AS["BOM"](ENV) * 2, user)
    assert f"{name}:4: this line starts with a stray byte order mark" in refusal(path)


@alone_or_mounted
@pytest.mark.parametrize(
    ("way", "rack"),
    [
        ("UTF-8", "xÃ©y"),
        ("CRLF", "xÃ©y"),
        ("CR", "xÃ©y"),
        ("Shift-JIS", "x\x95y"),
        ("Windows-1252", "xéy"),
    ],
)
def test_properties_are_iso_8859_1(tmp_path, user, way, rack):
    found = settings_in(saved(tmp_path, "server.properties", SAVED_AS[way](PROPERTIES), user))
    assert (found["node.id"].value, found["broker.rack"].value) == ("1", rack)
    assert (found["listeners"].value, found["listeners"].origin.line) == ("PLAINTEXT://:9092", 3)


@alone_or_mounted
@pytest.mark.parametrize(
    ("way", "cause"),
    [(way, NOT_TEXT) for way in MARKED_UTF_16 + OTHER_WIDE]
    + [("BOM", ":1: the file starts with a byte order mark")],
)
def test_properties_in_which_java_misses_a_key(tmp_path, user, way, cause):
    path = saved(tmp_path, "server.properties", SAVED_AS[way](PROPERTIES), user)
    assert f"server.properties{cause}" in refusal(path)


@pytest.mark.parametrize("first", ["# note", "! note", "", "# 共有"])
def test_a_byte_order_mark_that_spoils_no_setting_is_harmless(tmp_path, first):
    path = saved(tmp_path, "server.properties", SAVED_AS["BOM"](f"{first}\n{PROPERTIES}"))
    node = settings_in(path)["node.id"]
    assert (node.value, node.origin.line) == ("1", 2)


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
@pytest.mark.parametrize("line", ["\xa0broker.id=1", "broker.id\xa0=1", "broker.id=\xa01"])
def test_a_no_break_space_is_a_letter_to_java(tmp_path, line, codec):
    with pytest.raises(BadInput, match=r":5: this line has a no-break space"):
        read_file(saved(tmp_path, "server.properties", (PROPERTIES + line).encode(codec)))


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\x89PNG\0\0\0\rIHDR" + b"\xff" * 99, "not a text file"), (b"#" * (MAX_BYTES + 1), "5 MB")],
    ids=["binary", "huge"],
)
def test_what_is_not_a_configuration_is_refused(tmp_path, data, cause):
    with pytest.raises(BadInput, match=cause):
        read_file(saved(tmp_path, "f", data))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadInput, match=r"absent\.yaml: No such file"):
        read_file(tmp_path / "absent.yaml")


def test_properties_follow_javas_rules_and_keep_their_lines():
    text = "! note\n\na : 1  \nb=x,\\\n   y\nc 3"
    assert parse_properties(text, "f") == [("a", "1", 3, 3), ("b", "x,y", 4, 5), ("c", "3", 6, 6)]


def test_a_bad_escape_names_the_line_but_not_the_value():
    with pytest.raises(BadInput, match="f:2:") as raised:
        parse_properties("a=1\npassword=\\uhunter2\n", "f")
    assert "hunt" not in str(raised.value)


def test_a_plain_file_is_read_as_the_library_reads_it():
    plain = "# a=1\n\n  b.c-d= x=y: z #1 \ne=\nb.c-d=!\n"
    # The comment in the other style leaves it to the library.
    assert parse_properties(plain, "a") == parse_properties(f"{plain}!", "a")
    assert len(parse_properties(plain, "a")) == 3
