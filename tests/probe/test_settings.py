import javaproperties
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from listenerlab import BadInput
from listenerlab.kafka.client import KNOWN_KEYS, ClientSettings
from listenerlab.readers.client_file import gather_settings
from probe.judged import probe
from probe.peers import Impostor, serving

seeded = settings(derandomize=True, deadline=None)

LIBRDKAFKA = r"""# For kcat
security.protocol=sasl_ssl
ssl.ca.location=C:\users\ca.pem
sasl.mechanisms=SCRAM-SHA-512
sasl.username=app
sasl.password=p\n"é;= x
"""
JAVA = r"""! For the console tools
security.protocol : SASL_SSL
ssl.truststore.location = C:\\users\\ca.pem
ssl.truststore.type=PEM
sasl.mechanism SCRAM-SHA-512
sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required \
    username=app \
    password="p\\\\n\\"\u00e9;= x";
"""
SAVED_AS = {
    "UTF-8": str.encode,
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "Windows-1252 comment": lambda text: "# été\n".encode("cp1252") + text.encode(),
    "Shift-JIS comment": lambda text: "# 一覧表\n".encode("shift_jis") + text.encode(),
}


def read(tmp_path, data, *pairs):
    path = tmp_path / "client.properties"
    path.write_bytes(data)
    return ClientSettings.parse(gather_settings([path], pairs))


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("text", [LIBRDKAFKA, JAVA], ids=["librdkafka", "Java"])
def test_both_spellings_mean_the_same_however_they_are_saved(tmp_path, text, save):
    parsed = read(tmp_path, save(text))
    assert (parsed.security_protocol, parsed.sasl_mechanism) == ("SASL_SSL", "SCRAM-SHA-512")
    assert parsed.ca_location == r"C:\users\ca.pem"
    assert (parsed.sasl_username, parsed.sasl_password) == ("app", r'p\n"é;= x')


@pytest.mark.parametrize("codec", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", [LIBRDKAFKA, JAVA], ids=["librdkafka", "Java"])
def test_neither_client_reads_a_wide_encoding(tmp_path, text, codec):
    with pytest.raises(BadInput, match=r"(?s)UTF-16 or UTF-32.*save it as UTF-8"):
        read(tmp_path, text.encode(codec))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (LIBRDKAFKA, "kcat refuses it"),
        (LIBRDKAFKA.partition("\n")[2], "kcat refuses it"),
        (JAVA.partition("\n")[2], "part of the first key"),
    ],
    ids=["kcat, comment", "kcat, setting", "Java, setting"],
)
def test_a_byte_order_mark_is_refused(tmp_path, text, words):
    with pytest.raises(BadInput, match=rf"(?s):1: .*byte order mark.*{words}.*as UTF-8"):
        read(tmp_path, text.encode("utf-8-sig"))


def test_java_loses_nothing_to_a_byte_order_mark_before_a_comment(tmp_path):
    assert read(tmp_path, JAVA.encode("utf-8-sig")) == read(tmp_path, JAVA.encode())


def test_a_carriage_return_alone_ends_a_line_for_java_but_not_for_kcat(tmp_path):
    assert read(tmp_path, JAVA.replace("\n", "\r").encode()) == read(tmp_path, JAVA.encode())
    with pytest.raises(BadInput, match=r":1: .*carriage return alone, so kcat"):
        read(tmp_path, LIBRDKAFKA.replace("\n", "\r").encode())


@pytest.mark.parametrize(
    ("line", "codec", "sent"),
    [
        ("sasl.password=é", "utf-8", b"\xc3\xa9"),
        ("sasl.password=é", "cp1252", b"\xe9"),
        ('sasl.jaas.config=X required username="app" password="é";', "cp1252", b"\xc3\xa9"),
        ('sasl.jaas.config=X required username="app" password="é";', "utf-8", "Ã©".encode()),
    ],
    ids=["kcat, UTF-8", "kcat, Windows-1252", "Java, Windows-1252", "Java, UTF-8"],
)
def test_a_password_is_sent_as_the_files_own_client_sends_it(tmp_path, line, codec, sent):
    path = tmp_path / "client.properties"
    path.write_bytes(line.encode(codec))
    pairs = ["security.protocol=SASL_PLAINTEXT", "sasl.mechanism=PLAIN", "sasl.username=app"]
    peer = Impostor(raw={17: bytes(6), 36: bytes(16)})
    with serving(peer) as address:
        assert probe(address, gather_settings([path], pairs)).outcome == "ok"
    logins = {request.partition(b"\0app\0")[2] for key, _, request in peer.requests if key == 36}
    assert logins == {sent}


def test_the_command_line_beats_the_file_in_either_spelling(tmp_path):
    parsed = read(tmp_path, JAVA.encode(), "ssl.ca.location=other.pem", "sasl.password=a=b")
    assert (parsed.ca_location, parsed.sasl_password) == ("other.pem", "a=b")


@pytest.mark.parametrize(
    ("given_settings", "chain", "name"),
    [
        ({}, True, True),
        ({"ssl.endpoint.identification.algorithm": "HTTPS"}, True, True),
        ({"ssl.endpoint.identification.algorithm": ""}, True, False),
        ({"ssl.endpoint.identification.algorithm": "none"}, True, False),
        ({"enable.ssl.certificate.verification": False}, False, True),
    ],
)
def test_switching_verification_off(given_settings, chain, name):
    parsed = ClientSettings.parse(given_settings)
    assert (parsed.verify_chain, parsed.verify_name) == (chain, name)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("security.protocol=TLS", "Use one of PLAINTEXT, SSL"),
        ("security.protocol=SSL sasl.password=hunter2", "nothing else on the line"),
        ("security.protocol=SASL_SSL\nsasl.mechanism=PLAIN\nsasl.password=hunter2", "user name"),
        ("security.protocol=SASL_SSL\nsasl.mechanism=PLAIN hunter2", "one mechanism"),
        ("-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----", "looks like PEM"),
        ('{"sasl.password": "hunter2"}', "holds no client settings"),
        ("ssl.keystore.password=hunter2\\uX", "hexadecimal"),
    ],
)
def test_unusable_settings_are_refused_without_their_secrets(tmp_path, text, words):
    with pytest.raises(BadInput, match=words) as refusal:
        read(tmp_path, text.encode())
    assert "hunter2" not in str(refusal.value).lower()


def test_repr_holds_no_secret():
    secret = ("password", "pem", "jaas", "keystore.key")
    keys = [key for key in KNOWN_KEYS if any(word in key for word in secret)]
    assert {"sasl.password", "ssl.key.pem", "sasl.jaas.config", "ssl.keystore.key"} <= set(keys)
    parsed = ClientSettings.parse(dict.fromkeys([*keys, "hunter2"], "hunter2"))
    assert (parsed.sasl_password, parsed.key_pem) == ("hunter2", "hunter2")
    assert "hunter2" not in repr(parsed)


@seeded
@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1))
def test_any_password_survives_jaas_in_a_properties_file(tmp_path_factory, password):
    escaped = password.replace("\\", "\\\\").replace('"', '\\"')
    jaas = f'PlainLoginModule required username="app" password="{escaped}";'
    text = javaproperties.dumps({"sasl.jaas.config": jaas})
    assert read(tmp_path_factory.getbasetemp(), text.encode()).sasl_password == password


def test_any_values_are_read_or_refused():
    accepted, refused = [], []

    @seeded
    @given(st.dictionaries(st.sampled_from(KNOWN_KEYS), st.text(max_size=12), max_size=4))
    @example({"security.protocol": "TLS"})
    def parse(values):
        try:
            assert ClientSettings.parse(values).ignored == ()
            accepted.append(values)
        except BadInput as refusal:
            assert refusal.remedy
            refused.append(values)

    parse()
    assert sum(any(values.values()) for values in accepted) >= 20
    assert refused


@pytest.mark.parametrize(
    ("written", "meant"),
    [(r"YWI\=", "YWI="), (r"a\:b", "a:b"), (r"a\\:b", "a:b"), (r"a\\b", r"a\\b"), ("a\\", "a\\")],
)
@pytest.mark.parametrize("after", ["", "\n", "\ndebug=all\n", "\n# note\n", "\nlinger.ms=5\n"])
def test_backslashes_are_read_as_kcat_reads_them(tmp_path, written, meant, after):
    assert read(tmp_path, f"sasl.password={written}{after}".encode()).sasl_password == meant


def test_wrapped_pem_is_joined_in_a_kcat_file(tmp_path):
    text = "ssl.ca.pem=-----BEGIN X-----\\\n  abcd\\\n  efg=\\\n  -----END X-----\n"
    assert read(tmp_path, text.encode()).ca_pem == "-----BEGIN X-----abcdefg=-----END X-----"


@pytest.mark.parametrize(
    ("options", "meant"),
    [
        (r'password="a\tb\n\q"', "a\tb\nq"),
        (r'password="\101\477\0"', "A'7\0"),
        ('password="new" /* password="old" */', "new"),
        ('password="new" // password="old"\n', "new"),
        ('password="a//b/*c*/"', "a//b/*c*/"),
    ],
)
def test_jaas_is_read_as_java_reads_it(options, meant):
    jaas = f'PlainLoginModule required username="app" {options};'
    assert ClientSettings.parse({"sasl.jaas.config": jaas}).sasl_password == meant
