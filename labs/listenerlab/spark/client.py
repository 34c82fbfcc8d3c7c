"""The pipeline as a Kafka client: its settings, the listener check, and whose topic it reads."""

import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from py4j.java_gateway import JavaPackage
from py4j.protocol import Py4JJavaError
from pyspark import SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from listenerlab.errors import BadInput, LabError, WrongPassword
from listenerlab.kafka.client import PASSWORD_MECHANISMS, ClientSettings
from listenerlab.probe import jks, probe
from listenerlab.probe.stores import client_identity, trusted_certificates
from listenerlab.spark.failures import root_cause
from listenerlab.trace import Outcome
from listenerlab.views.text import render

# A consumer's file often has these. Spark decides them itself, and refuses most.
_SPARKS_OWN = {
    "auto.offset.reset",
    "enable.auto.commit",
    "group.id",
    "group.protocol",
    "group.remote.assignor",
    "interceptor.classes",
    "key.deserializer",
    "partition.assignment.strategy",
    "value.deserializer",
}
# Either line end would close a quoted string.
_JAAS_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})


def check_listeners(bootstrap: str, settings: Mapping[str, str]) -> None:
    """Raise, with the whole story, if a client here cannot use the cluster."""
    parsed = ClientSettings.parse(settings)
    try:
        trace = probe(bootstrap, settings)
    except BadInput as refusal:
        # Java takes stores and logins that the probe does not, but needs the same passwords.
        if isinstance(refusal, WrongPassword) or not (_uses_jks(parsed) or parsed.has_bearer):
            raise
        why = refusal.cause
    else:
        if trace.outcome in (Outcome.OK, Outcome.OUT_OF_SYNC):  # Reading needs only the leaders.
            return
        # A login handler of the user's own may get its token in another way than the probe.
        own_login = parsed.has_bearer and trace.outcome == Outcome.AUTH_FAILED
        if trace.outcome != Outcome.CANNOT_TELL and not own_login:
            raise LabError(f"The listener check failed, so nothing was read.\n\n{render(trace)}")
        why = trace.verdict
    print(f"The listener check is left to Spark's own client. {why}", file=sys.stderr)


def java_settings(settings: Mapping[str, str]) -> dict[str, str]:
    """Settings in either spelling, as the Java client wants them.

    Stores go inline, because a path would have to exist on every executor.
    """
    parsed = ClientSettings.parse(settings)
    passed_on = [key for key in parsed.ignored if key not in _SPARKS_OWN]
    passed_on += [key for key in settings if key.startswith("sasl.oauthbearer.")]
    java = {key: _java_value(key, str(settings[key])) for key in passed_on}
    java["security.protocol"] = parsed.security_protocol
    if parsed.uses_tls:
        if not parsed.verify_chain:
            raise BadInput(
                "Kafka's Java client, which Spark uses, always verifies the broker's certificate.",
                "Remove enable.ssl.certificate.verification, and name the CA in ssl.ca.location.",
            )
        _check_ciphers(java.get("ssl.cipher.suites", ""))
        java |= _truststore(parsed) | _keystore(parsed)
        java["ssl.endpoint.identification.algorithm"] = "https" if parsed.verify_name else ""
    if parsed.uses_sasl:
        java["sasl.mechanism"] = parsed.sasl_mechanism
        if login := _jaas(parsed):
            java["sasl.jaas.config"] = login
    return java


def identify(spark: SparkSession, java: Mapping[str, str], topic: str) -> dict[str, str]:
    """The ids of the cluster and the topic, once every leader has answered Spark's own client."""
    jvm: Any = spark._jvm
    kafka = jvm.org.apache.kafka
    if isinstance(kafka.clients.admin.Admin, JavaPackage):  # py4j's word for an unknown name
        raise LabError(
            "This Spark was started without its Kafka connector.",
            f"Add --packages org.apache.spark:spark-sql-kafka-0-10_2.13:{spark.version}",
        )
    try:
        admin = kafka.clients.admin.Admin.create(dict(java))
        try:
            found = admin.describeTopics([topic]).allTopicNames().get()[topic]
            ends = {
                kafka.common.TopicPartition(topic, number): kafka.clients.admin.OffsetSpec.latest()
                for number in range(found.partitions().size())
            }
            admin.listOffsets(ends).all().get()
            cluster = admin.describeCluster().clusterId().get()
        finally:
            admin.close(jvm.java.time.Duration.ZERO)
    except (Py4JJavaError, PySparkException) as error:
        cause = root_cause(str(error))
        if cause.startswith(("UnknownTopic", "InvalidTopic")):
            remedy = "Check its name. `kcat -L` lists the topics."
            raise BadInput(f"The cluster has no topic {topic!r}.", remedy) from None
        if cause.startswith("UnrecoverableKey") or "Failed to load SSL keystore" in str(error):
            raise BadInput(
                f"Java cannot open the keystore or the truststore: {cause}",
                "Check ssl.keystore.password, ssl.key.password and ssl.truststore.password. "
                "`keytool -list -keystore FILE` shows whether a file is sound.",
            ) from None
        raise LabError(
            f"Spark's driver cannot read {topic!r}: {cause}",
            "Run `listenerlab doctor` here with the same address and settings, and check that "
            "this user may describe and read the topic.",
        ) from None
    return {"cluster_id": cluster, "topic": topic, "topic_id": found.topicId().toString()}


def _java_value(key: str, value: str) -> str:
    """The two clients share these keys, but read their values differently."""
    if key in ("isolation.level", "client.dns.lookup"):
        return value.lower()
    if key == "connections.max.idle.ms" and value.strip() == "0":
        return "-1"  # To librdkafka 0 means never, and to Java at once.
    return value


def _check_ciphers(suites: str) -> None:
    # Leaving the list out would allow ciphers that the user has ruled out.
    names = suites.replace(",", " ").split()
    if not all(re.fullmatch(r"(TLS|SSL)_\w+", name) for name in names):
        raise BadInput(
            "Kafka's Java client, which Spark uses, does not know OpenSSL's names for ciphers.",
            "In ssl.cipher.suites, put commas between standard names, such as "
            "TLS_AES_256_GCM_SHA384. `openssl ciphers -stdname` lists both kinds.",
        )


def _uses_jks(parsed: ClientSettings) -> bool:
    return parsed.uses_tls and (_is_jks(parsed.ca_location) or _is_jks(parsed.keystore_location))


def _is_jks(location: str | None) -> bool:
    return _magic(location) in (jks.JKS, jks.JCEKS)


def _magic(location: str | None) -> bytes:
    unreadable = suppress(OSError, ValueError, RuntimeError)
    with unreadable, Path(location or "").expanduser().open("rb") as file:
        return file.read(4)
    return b""


def _java_store(kind: str, location: str, password: str | None) -> dict[str, str]:
    """The settings with which Java opens this file itself."""
    path, jvm = Path(location).expanduser(), SparkContext._jvm
    # A running Java does not follow Python to another folder. Otherwise a relative path stays as
    # it is, since that is how executors find what `spark-submit --files` has sent them.
    if jvm is not None and Path(jvm.java.lang.System.getProperty("user.dir")) != Path.cwd():
        path = path.absolute()
    named = {"location": str(path), "password": password}
    named["type"] = "JCEKS" if _magic(location) == jks.JCEKS else "JKS"
    return {f"ssl.{kind}.{key}": value for key, value in named.items() if value}


def _truststore(parsed: ClientSettings) -> dict[str, str]:
    if parsed.ca_location and _is_jks(parsed.ca_location):
        return _java_store("truststore", parsed.ca_location, parsed.ca_password)
    if trusted := trusted_certificates(parsed):
        return {"ssl.truststore.type": "PEM", "ssl.truststore.certificates": _pem(trusted)}
    return {}


def _keystore(parsed: ClientSettings) -> dict[str, str]:
    if parsed.keystore_location and _is_jks(parsed.keystore_location):
        store = _java_store("keystore", parsed.keystore_location, parsed.keystore_password)
        return store | ({"ssl.key.password": parsed.key_password} if parsed.key_password else {})
    if not (identity := client_identity(parsed)):
        return {}
    key, chain = identity
    plain = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.key": plain.decode(),
        "ssl.keystore.certificate.chain": _pem(chain),
    }


def _pem(certificates: Iterable[x509.Certificate]) -> str:
    return "".join(each.public_bytes(Encoding.PEM).decode() for each in certificates)


def _jaas(parsed: ClientSettings) -> str | None:
    """The user's own entry, unless a later setting has changed its user name or password."""
    written = parsed.jaas_options
    login = {"username": parsed.sasl_username or "", "password": parsed.sasl_password or ""}
    if parsed.sasl_mechanism not in PASSWORD_MECHANISMS or login.items() <= written.items():
        return parsed.jaas_config
    module = "plain.Plain" if parsed.sasl_mechanism == "PLAIN" else "scram.Scram"
    options = " ".join(
        f'{key}="{value.translate(_JAAS_ESCAPES)}"' for key, value in (written | login).items()
    )
    return f"org.apache.kafka.common.security.{module}LoginModule required {options};"
