"""The pipeline against a broker that demands a client certificate, with each kind of store."""

import subprocess
from pathlib import Path

import pytest

from certificates import Authority
from listenerlab import BadInput, LabError, Stack
from listenerlab.spark import Pipeline
from listenerlab.spark.changes import changes, send
from listenerlab.spark.client import identify, java_settings
from listenerlab.stack import java

pytestmark = pytest.mark.lab

BOOTSTRAP = "localhost:9092"
PEM = {
    "security.protocol": "SSL",
    "ssl.ca.location": "ca.pem",
    "ssl.certificate.location": "app.crt",
    "ssl.key.location": "app.key",
}
JKS = {
    "security.protocol": "SSL",
    "ssl.truststore.location": "trust.jks",
    "ssl.truststore.password": "hunter1",
    "ssl.keystore.location": "app.jks",
    "ssl.keystore.password": "hunter2",
    "ssl.key.password": "hunter3",
}
PKCS12 = {
    "security.protocol": "SSL",
    "ssl.truststore.type": "PKCS12",
    "ssl.truststore.location": "trust.pkcs12",
    "ssl.truststore.password": "hunter1",
    "ssl.keystore.type": "PKCS12",
    "ssl.keystore.location": "app.p12",
    "ssl.keystore.password": "hunter2",
}
# The listener check cannot open this one, so only Java sees it.
JCEKS = JKS | {"ssl.keystore.location": "app.jceks", "ssl.keystore.type": "JCEKS"}


def make_stores(ca):
    def keytool(arguments):
        command = [java.ensure().home / "bin/keytool", *arguments.split(), "-noprompt"]
        subprocess.run(command, check=True, timeout=60, capture_output=True)

    app = ca.issue(subject="app")
    Path("ca.pem").write_text(ca.pem)
    Path("app.crt").write_text(app.chain_pem)
    Path("app.key").write_text(app.key_pem)
    Path("app.p12").write_bytes(app.keystore_pkcs12("hunter2"))
    for kind in ("jks", "pkcs12"):
        store = f"-storetype {kind} -keystore trust.{kind} -storepass hunter1"
        keytool(f"-importcert -file ca.pem {store}")
    for kind in ("jks", "jceks"):
        keytool(
            "-importkeystore -srckeystore app.p12 -srcstorepass hunter2 -srcalias kafka "
            f"-deststoretype {kind} -destkeystore app.{kind} -deststorepass hunter2 "
            "-destkeypass hunter3"
        )


@pytest.fixture
def broker(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # The paths are relative, and Spark was started somewhere else.
    ca, stack = Authority(), Stack("three-listeners")
    make_stores(ca)
    own = ca.issue("localhost")
    stack.set(
        "kafka0",
        restart=False,
        KAFKA_LISTENER_SECURITY_PROTOCOL_MAP="BOB:PLAINTEXT,FRED:SSL,ALICE:PLAINTEXT,"
        "CONTROLLER:PLAINTEXT",
        KAFKA_SSL_CLIENT_AUTH="required",
        KAFKA_SSL_KEYSTORE_TYPE="PEM",
        KAFKA_SSL_KEYSTORE_KEY=own.key_pem.replace("\n", " "),
        KAFKA_SSL_KEYSTORE_CERTIFICATE_CHAIN=own.chain_pem.replace("\n", " "),
        KAFKA_SSL_TRUSTSTORE_TYPE="PEM",
        KAFKA_SSL_TRUSTSTORE_CERTIFICATES=ca.pem.replace("\n", " "),
    )
    try:
        yield stack.up("kafka0")
    finally:
        stack.down()


@pytest.mark.usefixtures("broker")
def test_each_kind_of_store_gets_in_and_a_faulty_one_is_explained(spark):
    for settings in (JKS, PKCS12):
        send(changes(3), "t", {"bootstrap.servers": BOOTSTRAP, **PEM})
        assert Pipeline(BOOTSTRAP, "t", "out", settings=settings).run(spark).read == 3
    # These reach Java as the two above do, so its handshake is enough.
    for settings in (JCEKS, PEM):
        given = {"bootstrap.servers": BOOTSTRAP, **java_settings(settings)}
        assert identify(spark, given, "t")["topic_id"] in Path("out/pipeline.json").read_text()

    no_certificate = {key: value for key, value in JKS.items() if "key" not in key}
    for settings, kind, words in [
        (JKS | {"ssl.truststore.password": "hunter9"}, BadInput, "Check ssl.truststore.pass"),
        (JKS | {"ssl.keystore.password": "hunter9"}, BadInput, "Check ssl.keystore.password"),
        (JKS | {"ssl.key.password": "hunter9"}, BadInput, "Check ssl.key.password"),
        (JKS | {"ssl.keystore.location": "gone.jks"}, BadInput, "Cannot read gone.jks"),
        (PKCS12 | {"ssl.keystore.password": "hunter9"}, BadInput, "password is wrong"),
        (JCEKS | {"ssl.key.password": "hunter9"}, BadInput, "ssl.key.password"),
        (no_certificate, LabError, "client certificate"),
    ]:
        with pytest.raises(kind, match=words) as refusal:
            Pipeline(BOOTSTRAP, "t", "out", settings=settings).run(spark)
        assert "hunter" not in str(refusal.value)
    files = [path for path in Path("out").rglob("*") if path.is_file()]
    assert files and not any(b"hunter" in path.read_bytes() for path in files)
