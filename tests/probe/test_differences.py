"""Settings that the probe gets in with, and a real client does not."""

import ssl

import pytest

from certificates import Authority
from probe.judged import probe
from probe.peers import Impostor, closed_port, serving


def mentions(trace, words):
    return any(words in advice for advice in trace.advice)


@pytest.mark.parametrize(
    ("scheme", "dropped"),
    [("", False), ("plaintext://", False), ("SSL://", True), ("EXTERNAL://", True)],
)
def test_librdkafka_holds_a_scheme_to_the_protocol(scheme, dropped):
    with serving(Impostor()) as address:
        trace = probe(scheme + address)
    assert (trace.outcome, mentions(trace, "librdkafka drops")) == ("ok", dropped)


@pytest.mark.parametrize(("mechanism", "refused"), [("PLAIN", False), ("plain", True)])
def test_a_mechanism_is_case_sensitive(mechanism, refused):
    settings = {
        "security.protocol": "sasl_plaintext",
        "sasl.mechanism": mechanism,
        "sasl.username": "app",
        "sasl.password": "hunter2",
    }
    with closed_port() as address:
        assert mentions(probe(address, settings), "in capitals: PLAIN") == refused


def test_librdkafka_needs_the_root(tmp_path):
    root = Authority()
    intermediate = Authority("Intermediate CA", root)
    (tmp_path / "broker.pem").write_text(intermediate.issue("127.0.0.1").keystore_pem)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "broker.pem")

    def handle(connection):
        with context.wrap_socket(connection, server_side=True) as secured:
            Impostor()(secured)

    with serving(handle) as address:
        for ca in (root, intermediate):
            trace = probe(address, {"security.protocol": "SSL", "ssl.ca.pem": ca.pem})
            assert (trace.outcome, mentions(trace, "no root")) == ("ok", ca is intermediate)
