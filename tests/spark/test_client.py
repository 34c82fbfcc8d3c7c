import pytest

from certificates import Authority
from listenerlab import BadInput
from listenerlab.kafka.client import ClientSettings
from listenerlab.spark import Pipeline
from listenerlab.spark.client import check_listeners, java_settings


def test_stores_go_inline_whatever_their_format(tmp_path):
    ca = Authority()
    me = ca.issue(subject="me")
    (tmp_path / "ca.pem").write_text(ca.pem)
    (tmp_path / "me.p12").write_bytes(me.keystore_pkcs12("hunter2"))
    given = {
        "security.protocol": "ssl",
        "ssl.ca.location": str(tmp_path / "ca.pem"),
        "ssl.keystore.location": str(tmp_path / "me.p12"),
        "ssl.keystore.type": "PKCS12",
        "ssl.keystore.password": "hunter2",
        "ssl.endpoint.identification.algorithm": "none",
        "client.rack": "east",
        "group.id": "mine",
        "auto.offset.reset": "latest",
    }
    assert java_settings(given) == {
        "security.protocol": "SSL",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.certificates": ca.pem,
        "ssl.keystore.type": "PEM",
        "ssl.keystore.key": me.key_pem,
        "ssl.keystore.certificate.chain": me.chain_pem,
        "ssl.endpoint.identification.algorithm": "",
        "client.rack": "east",
    }


def test_a_jks_store_is_left_to_java(tmp_path, capsys):
    (tmp_path / "trust").write_bytes(b"\xfe\xed\xfe\xed")
    given = {
        "security.protocol": "SSL",
        "ssl.truststore.location": str(tmp_path / "trust"),
        "ssl.truststore.password": "hunter2",
    }
    assert java_settings(given).items() >= given.items()
    del given["ssl.truststore.password"]
    check_listeners("localhost:9092", given)
    assert "left to Spark" in capsys.readouterr().err


@pytest.mark.parametrize(("mechanism", "module"), [("PLAIN", "Plain"), ("SCRAM-SHA-512", "Scram")])
def test_a_password_is_quoted_for_jaas(mechanism, module):
    password = 'a" b\\c;\r\n'
    given = {"security.protocol": "SASL_PLAINTEXT", "sasl.mechanisms": mechanism}
    java = java_settings({**given, "sasl.username": "me", "sasl.password": password})
    assert f".{module}LoginModule required" in java["sasl.jaas.config"]
    assert java["sasl.jaas.config"].isprintable()
    assert ClientSettings.parse(java).sasl_password == password


def test_verification_cannot_be_switched_off():
    with pytest.raises(BadInput, match="always verifies"):
        java_settings({"security.protocol": "SSL", "enable.ssl.certificate.verification": "false"})


@pytest.mark.parametrize(
    ("key", "librdkafka", "java"),
    [
        ("partition.assignment.strategy", "cooperative-sticky", None),
        ("group.remote.assignor", "uniform", None),
        ("connections.max.idle.ms", "0", "-1"),
        ("connections.max.idle.ms", "180000", "180000"),
        ("isolation.level", "READ_UNCOMMITTED", "read_uncommitted"),
        ("client.dns.lookup", "USE_ALL_DNS_IPS", "use_all_dns_ips"),
    ],
)
def test_values_that_java_would_refuse_or_misread(key, librdkafka, java):
    assert java_settings({key: librdkafka}).get(key) == java


def test_ciphers_need_their_standard_names():
    standard = {"ssl.cipher.suites": "TLS_AES_256_GCM_SHA384, TLS_AES_128_GCM_SHA256"}
    assert java_settings({"security.protocol": "SSL", **standard}).items() >= standard.items()
    with pytest.raises(BadInput, match="OpenSSL's names"):
        java_settings({"security.protocol": "SSL", "ssl.cipher.suites": "HIGH:!aNULL"})


def test_a_folder_of_cas_goes_inline(tmp_path):
    ca = Authority()
    given = {"security.protocol": "SSL", "ssl.ca.location": str(tmp_path)}
    (tmp_path / "unhashed.pem").write_text(Authority("Other").pem)
    with pytest.raises(BadInput, match="openssl rehash"):
        java_settings(given)
    (tmp_path / "0a1b2c3d.0").write_text(ca.pem)
    (tmp_path / "0a1b2c3d.1").symlink_to("gone")
    assert java_settings(given)["ssl.truststore.certificates"] == ca.pem


def test_pem_beside_a_jks_store_still_reaches_java(tmp_path):
    ca = Authority()
    me = ca.issue(subject="me")
    jks = tmp_path / "store"
    jks.write_bytes(b"\xfe\xed\xfe\xed")
    tls = {"security.protocol": "SSL"}
    java = java_settings(
        {**tls, "ssl.ca.location": str(jks), "ssl.certificate.pem": me.keystore_pem}
    )
    assert (java["ssl.truststore.location"], java["ssl.keystore.key"]) == (str(jks), me.key_pem)
    keystore = {
        "ssl.keystore.location": str(jks),
        "ssl.keystore.password": "hunter2",
        "ssl.key.password": "hunter3",
    }
    java = java_settings({**tls, **keystore, "ssl.ca.pem": ca.pem})
    assert java.items() >= {**keystore, "ssl.truststore.certificates": ca.pem}.items()


def test_spark_logs_in_with_the_password_that_was_checked():
    jaas = 'my.LoginModule required username="me" password="old" tokenauth=true;'
    given = {
        "security.protocol": "SASL_PLAINTEXT",
        "sasl.mechanism": "SCRAM-SHA-256",
        "sasl.jaas.config": jaas,
    }
    assert java_settings(given)["sasl.jaas.config"] == jaas
    changed = java_settings({**given, "sasl.password": "new"})["sasl.jaas.config"]
    assert changed.endswith('username="me" password="new" tokenauth="true";')


@pytest.mark.parametrize(("call", "request_"), [("3000", "3000"), ("90000", "10000")])
def test_no_request_outlasts_the_readers_limit_for_a_call(call, request_):
    job = Pipeline("kafka:9092", "t", "out", settings={"default.api.timeout.ms": call})
    options = job._source_options()
    assert options["kafka.default.api.timeout.ms"] == call
    assert options["kafka.request.timeout.ms"] == request_
