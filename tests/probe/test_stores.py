"""Each way of giving a certificate, proved by a mutual TLS handshake on loopback."""

import ssl
import sys

import pytest
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    PrivateFormat,
    pkcs12,
)

from certificates import Authority
from listenerlab import BadInput
from listenerlab.kafka.client import ClientSettings
from listenerlab.probe.kcat import kcat_command
from listenerlab.trace import Address
from probe.judged import probe
from probe.peers import Impostor, serving

CA = Authority()
APP = Authority("Intermediate CA", CA).issue("app")
LOCK = BestAvailableEncryption(b"hunter2")
FILES = {
    "ca.pem": CA.pem.encode(),
    "bundle.pem": f"# Zertifikate für alle\n{Authority('Other').pem}{CA.pem}".encode(),
    "windows.pem": CA.pem.replace("\n", "\r\n").encode("utf-8-sig"),
    "legacy.pem": f"# für alle\n{CA.pem}".encode("cp1252"),
    "padded.pem": CA.pem.encode() + b"\0",
    "wide.pem": CA.pem.replace("\n", "\r\n").encode("utf-16"),
    "wide.key": APP.key_pem.encode("utf-16"),
    "ca.der": CA.certificate.public_bytes(Encoding.DER),
    "trust.jks": pkcs12.serialize_key_and_certificates(None, None, None, [CA.certificate], LOCK),
    "real.jks": b"\xfe\xed\xfe\xed\0\0\0\2",
    "app.crt": APP.chain_pem.encode(),
    "app.der": APP.key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, LOCK),
    "stranger.pem": Authority("Other").issue("stranger").keystore_pem.encode(),
    "app.key": APP.key_pem.encode(),
    "app.pem": APP.keystore_pem.encode(),
    "app.p12": APP.keystore_pkcs12("hunter2"),
    "locked.key": APP.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, LOCK),
    "old.key": APP.key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, LOCK),
    "other.key": CA.issue("other").key_pem.encode(),
    "broker.pem": CA.issue("127.0.0.1").keystore_pem.encode(),
    "empty": b"",
}
TRUST = {"security.protocol": "SSL", "ssl.ca.location": "ca.pem"}
CERTIFICATE = {"ssl.certificate.location": "app.crt"}


@pytest.fixture
def address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in FILES.items():
        (tmp_path / name).write_bytes(data)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cadata=CA.pem)
    context.load_cert_chain("broker.pem")
    context.verify_mode = ssl.CERT_REQUIRED

    def handle(connection):
        with context.wrap_socket(connection, server_side=True) as secured:
            Impostor()(secured)

    with serving(handle) as address:
        yield address


@pytest.mark.parametrize(
    "trust",
    [
        {"ssl.ca.location": "bundle.pem"},
        {"ssl.ca.location": "ca.der"},
        {"ssl.ca.pem": CA.pem.replace("\n", "\\n")},
        {"ssl.truststore.certificates": CA.pem.replace("\n", " ")},
        {"ssl.truststore.location": "trust.jks", "ssl.truststore.password": "hunter2"},
        {"ssl.ca.location": "ca.pem", "ssl.ca.pem": Authority("Other").pem},
        {"ssl.ca.location": ".", "ssl.ca.pem": CA.pem},
    ],
    ids=[
        "bundle",
        "DER",
        "inline",
        "inline on one line",
        "PKCS12 named .jks",
        "a file beside inline",
        "inline beside a folder",
    ],
)
def test_truststores(address, trust):
    settings = {"security.protocol": "SSL", "ssl.keystore.location": "app.pem", **trust}
    assert probe(address, settings).outcome == "ok"


@pytest.mark.parametrize("name", ["windows.pem", "legacy.pem", "padded.pem"])
def test_pem_that_openssl_reads_is_read(address, name):
    assert len(ssl.create_default_context(cafile=name).get_ca_certs()) == 1
    settings = TRUST | {"ssl.keystore.location": "app.pem", "ssl.ca.location": name}
    assert probe(address, settings).outcome == "ok"


def test_pem_in_utf_16_is_refused_as_openssl_refuses_it(address):
    with pytest.raises(ssl.SSLError):
        ssl.create_default_context(cafile="wide.pem")
    with pytest.raises(BadInput, match=r"wide\.pem .* UTF-16") as refusal:
        probe(address, TRUST | {"ssl.ca.location": "wide.pem"})
    assert "save it as UTF-8" in refusal.value.remedy


@pytest.mark.skipif(sys.platform != "linux", reason="it would have to change the system's keychain")
def test_the_system_is_trusted_where_python_has_no_roots_of_its_own(address, monkeypatch):
    settings = {"security.protocol": "SSL", "ssl.keystore.location": "app.pem"}
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, "/nowhere")
    assert ssl.create_default_context().get_ca_certs() == []
    assert probe(address, settings).outcome != "ok"
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", ["ca.pem"])
    assert probe(address, settings).outcome == "ok"


@pytest.mark.parametrize(
    "identity",
    [
        CERTIFICATE | {"ssl.key.location": "app.key"},
        CERTIFICATE | {"ssl.key.location": "app.key", "ssl.key.password": "not needed"},
        CERTIFICATE | {"ssl.key.location": "locked.key", "ssl.key.password": "hunter2"},
        CERTIFICATE | {"ssl.key.location": "old.key", "ssl.key.password": "hunter2"},
        {"ssl.certificate.location": "app.pem"},
        {"ssl.keystore.location": "app.p12", "ssl.keystore.password": "hunter2"},
        {
            "ssl.keystore.certificate.chain": APP.chain_pem.replace("\n", " "),
            "ssl.keystore.key": FILES["locked.key"].decode().replace("\n", " "),
            "ssl.key.password": "hunter2",
        },
    ],
    ids=[
        "pair",
        "spare password",
        "encrypted",
        "old form",
        "one file",
        "PKCS12",
        "inline",
    ],
)
def test_keystores(address, identity):
    assert probe(address, TRUST | identity).outcome == "ok"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"ssl.ca.location": "gone.pem"}, "Cannot read gone.pem"),
        ({"ssl.ca.location": "empty"}, "no readable certificate in empty"),
        ({"ssl.ca.location": "app.key"}, "no readable certificate in app.key"),
        ({"ssl.ca.location": "real.jks"}, "keytool -importkeystore -srckeystore real.jks"),
        ({"ssl.ca.location": "trust.jks"}, "password is missing"),
        ({"ssl.keystore.location": "app.p12", "ssl.keystore.password": "hunter3"}, "is wrong"),
        ({"ssl.key.location": "app.key"}, "no certificate"),
        (CERTIFICATE | {"ssl.key.location": "wide.key"}, "wide.key .* UTF-16"),
        (CERTIFICATE, "no private key in app.crt"),
        (CERTIFICATE | {"ssl.key.location": "locked.key"}, "password is missing"),
        (CERTIFICATE | {"ssl.key.location": "other.key"}, "does not belong to app.crt"),
        (CERTIFICATE | {"ssl.key.location": APP.key_pem}, "does not hold a path"),
    ],
)
def test_an_unusable_store_is_refused(address, settings, words):
    with pytest.raises(BadInput, match=words) as refusal:
        probe(address, TRUST | settings)
    assert "hunter" not in str(refusal.value)
    assert APP.key_pem.splitlines()[1] not in str(refusal.value)


def test_a_pkcs12_keystore_beats_a_certificate_as_in_librdkafka(address):
    keystore = {"ssl.keystore.location": "app.p12", "ssl.keystore.password": "hunter2"}
    pair = dict.fromkeys(["ssl.certificate.location", "ssl.key.location"], "stranger.pem")
    assert probe(address, TRUST | keystore | pair).outcome == "ok"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"ssl.certificate.location": "app.pem"}, "ssl.key.location=app.pem"),
        ({"ssl.keystore.location": "app.pem"}, "ssl.key.location=app.pem"),
        ({"ssl.certificate.pem": APP.keystore_pem}, 'ssl.key.location="$KEY_PEM_FILE"'),
        (CERTIFICATE | {"ssl.key.location": "app.der"}, 'ssl.key.location="$KEY_PEM_FILE"'),
        ({"ssl.ca.location": "ca.der"}, 'ssl.ca.location="$CA_PEM_FILE"'),
        ({"ssl.ca.pem": CA.pem}, 'ssl.ca.location="$CA_PEM_FILE"'),
        ({"ssl.ca.location": "~/ca.pem"}, "ssl.ca.location={home}/ca.pem"),
        (
            {"ssl.keystore.location": "app.p12", "ssl.key.password": "hunter2"},
            'ssl.keystore.password="$KEYSTORE_PASSWORD"',
        ),
    ],
)
def test_kcat_is_given_only_what_it_can_read(address, tmp_path, monkeypatch, settings, words):
    monkeypatch.setenv("HOME", str(tmp_path))
    command = kcat_command([Address("kafka.test", 9093)], ClientSettings.parse(TRUST | settings))
    assert words.format(home=tmp_path) in command.split()
