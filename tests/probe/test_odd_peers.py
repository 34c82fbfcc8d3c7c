"""The probe against things that are not a healthy Kafka, all on loopback."""

import asyncio
import errno
import socket
import ssl
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler
from itertools import count, cycle
from select import select

import pytest
from kio.serial import entity_reader

from certificates import Authority
from listenerlab import BadInput, Trace
from listenerlab.catalogue.causes import OF_A_CONNECTION
from listenerlab.kafka.messages import METADATA
from listenerlab.trace import Cause
from listenerlab.trace.ruling import ENDINGS
from listenerlab.views.text import render
from probe.judged import judged, probe
from probe.peers import (
    Impostor,
    closed_port,
    configs_response,
    frame,
    kio_schema,
    read_request,
    saying,
    serving,
    silent,
)

# A probe that ignored its deadline would hang on these peers, and this limit would end it.
pytestmark = pytest.mark.timeout(25)
TLS = {"security.protocol": "SSL"}


def probe_of(peer, settings=None, timeout=5):
    with serving(peer) as address:
        return probe(address, settings, timeout=timeout)


def port_of(address):
    return int(address.rpartition(":")[2])


def web_server(connection):
    BaseHTTPRequestHandler(connection, ("127.0.0.1", 0), None)


def drip(connection):
    _, _, correlation, _ = read_request(connection)
    for byte in frame(correlation + bytes(5000)):
        connection.sendall(bytes([byte]))
        time.sleep(0.02)


def flood(connection):
    _, _, correlation, _ = read_request(connection)
    connection.sendall(b"\x7f\xff\xff\xff" + correlation)
    while True:
        connection.sendall(bytes(4096))


def cut_off(connection):
    _, _, correlation, _ = read_request(connection)
    connection.sendall(frame(correlation + bytes(100))[:20])


@pytest.mark.parametrize(
    ("peer", "settings", "outcome", "words"),
    [
        (web_server, None, "protocol-mismatch", "web server"),
        (saying(b"HTTP/1.1 400 Bad Request\r\n\r\n"), None, "protocol-mismatch", "web server"),
        (saying(b"HTTP/1.1 400 Bad Request\r\n\r\n"), TLS, "protocol-mismatch", "not speak TLS"),
        (saying(b"SSH-2.0-OpenSSH_9.2\r\n"), None, "protocol-mismatch", "SSH-2.0-OpenSSH_9.2"),
        (saying(b"\x15\x03\x03\x00\x02\x02\x50"), None, "protocol-mismatch", "speaks TLS"),
        (saying(b"\xff\xff\xff\xff"), None, "protocol-mismatch", "over the limit"),
        (saying(bytes(4)), None, "protocol-mismatch", "do not answer the request"),
        (saying(frame(bytes(10))), None, "protocol-mismatch", "do not answer the request"),
        (flood, None, "protocol-mismatch", "2,147,483,647 bytes"),
        (saying(b"no"), None, "protocol-mismatch", "do not answer the request"),
        (cut_off, None, "cannot-tell", "cut off after 20 bytes"),
        (Impostor(raw={18: b"\0\0\x7f\xff\xff\xff"}), None, "protocol-mismatch", "garbled"),
        (
            Impostor(version=12, raw={3: bytes(5) + b"\xff" * 4 + b"\x07"}),
            None,
            "protocol-mismatch",
            "garbled",
        ),
        (lambda connection: None, None, "bootstrap-unreachable", "nothing is behind it"),
        (lambda connection: None, TLS, "bootstrap-unreachable", "nothing is behind it"),
        (Impostor(version=0), None, "cannot-tell", "no version of Metadata in common"),
    ],
)
def test_a_peer_that_is_not_kafka(peer, settings, outcome, words):
    trace = probe_of(peer, settings)
    assert trace.outcome == outcome
    assert words in trace.verdict
    assert trace.advice


@pytest.mark.parametrize(
    ("peer", "settings", "outcome", "words"),
    [
        (silent, None, "bootstrap-unreachable", "no answer in time"),
        (silent, TLS, "bootstrap-unreachable", "no answer in time"),
        (drip, None, "bootstrap-unreachable", "bytes of an answer in time"),
        (Impostor(raw={3: None}), None, "cannot-tell", "gave no metadata"),
        (Impostor(raw={32: None}), None, "ok", "Identity is unverified"),
    ],
)
def test_a_peer_that_stalls(peer, settings, outcome, words):
    # On a busy machine, loading the system's authorities can take all of the shorter time.
    trace = probe_of(peer, settings, timeout=5 if settings else 1.5)
    assert trace.outcome == outcome
    assert words in trace.verdict


def test_a_tls_proxy_with_nothing_behind_it(tmp_path):
    ca = Authority()
    (tmp_path / "proxy.pem").write_text(ca.issue("127.0.0.1").keystore_pem)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "proxy.pem")

    def proxy(connection):
        with context.wrap_socket(connection, server_side=True) as secured:
            secured.recv(4096)

    assert probe_of(proxy, TLS | {"ssl.ca.pem": ca.pem}).outcome == "cannot-tell"
    assert "speaks TLS" in probe_of(proxy).verdict


def tls_server(folder, credential):
    (file := folder / f"{credential.certificate.serial_number}.pem").write_text(
        credential.keystore_pem
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context


def test_behind_a_balancer_the_dates_are_those_of_the_certificate_that_was_refused(tmp_path):
    ca = Authority()
    expired = ca.issue("127.0.0.1", expired=True)
    in_turn = cycle(tls_server(tmp_path, each) for each in (expired, ca.issue("127.0.0.1")))
    trace = probe_of(
        lambda connection: next(in_turn).wrap_socket(connection, server_side=True).close(),
        TLS | {"ssl.ca.pem": ca.pem},
    )
    assert trace.outcome == "tls-expired"
    assert f"to {expired.certificate.not_valid_after_utc:%Y-%m-%d %H:%M} UTC" in trace.verdict


def test_an_expired_ca_is_named_and_not_the_brokers_own_certificate(tmp_path):
    root = Authority()
    context = tls_server(tmp_path, Authority("Old CA", root, expired=True).issue("127.0.0.1"))
    trace = probe_of(
        lambda connection: context.wrap_socket(connection, server_side=True).close(),
        TLS | {"ssl.ca.pem": root.pem},
    )
    assert trace.outcome == "tls-expired"
    assert "CN=Old CA is valid from" in trace.verdict


@contextmanager
def dying_after(size, address):
    """A way to `address` that passes on `size` bytes of answers, and then no more for anyone."""
    left = [size]

    def handle(client):
        with socket.create_connection(("127.0.0.1", port_of(address))) as broker:
            while left[0]:
                for ready in select([client, broker], [], [])[0]:
                    if not (data := ready.recv(left[0] if ready is broker else 4096)):
                        return
                    left[0] -= len(data) * (ready is broker)
                    (client if ready is broker else broker).sendall(data)

    with serving(handle) as way:
        yield way


@pytest.mark.parametrize("protocol", ["PLAINTEXT", "SASL_SSL"])
def test_a_broker_that_dies_at_any_byte_is_never_blamed_on_the_settings(tmp_path, protocol):
    ca = Authority()
    context = tls_server(tmp_path, ca.issue("127.0.0.1"))
    settings = {
        "security.protocol": protocol,
        "ssl.ca.pem": ca.pem,
        **{"sasl.mechanism": "PLAIN", "sasl.username": "app", "sasl.password": "right"},
    }
    broker = Impostor(raw={17: bytes(6), 36: bytes(16)})

    def handle(connection):
        is_tls = protocol == "SASL_SSL"
        broker(context.wrap_socket(connection, server_side=True) if is_tls else connection)

    outcomes = []
    with serving(handle) as address:
        for size in count(1, 3 if protocol == "PLAINTEXT" else 23):
            with dying_after(size, address) as way:
                trace = probe(way, settings)
            if trace.metadata:
                break
            outcomes.append(trace.outcome)
    assert len(outcomes) > 20
    assert "cannot-tell" in outcomes
    assert set(outcomes) <= {"cannot-tell", "bootstrap-unreachable"}


def test_a_handshake_failure_before_any_certificate_is_not_about_the_client():
    trace = probe_of(saying(b"\x15\x03\x03\x00\x02\x02\x28"), TLS)
    assert trace.outcome == "protocol-mismatch"
    assert "broke off the handshake" in trace.verdict


def test_every_cause_has_a_wording():
    only_predicted = {Cause.LEFT_OPEN, Cause.WONT_START, Cause.SETTINGS_OPEN}
    worded = {cause for cause, row in OF_A_CONNECTION.items() if row.observed}
    assert Cause.REFUSED in worded
    assert worded == ENDINGS.keys() - only_predicted


def test_a_huge_frame_is_not_read():
    probe_of(flood)  # Imports are not counted.
    tracemalloc.start()
    probe_of(flood)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_000_000


def test_too_many_topics_cost_the_listing_but_not_the_verdict():
    class Huge(Impostor):
        def answer(self, key, version, request, port):
            every_topic = key == METADATA.key and b"\xff\xff\xff\xff" in request
            return bytes(5_000_000) if every_topic else super().answer(key, version, request, port)

    trace = probe_of(Huge())
    assert (trace.outcome, trace.metadata.topics) == ("ok", ())
    assert "would go unnoticed" in render(trace)


def test_more_brokers_than_threads_are_all_checked():
    with ExitStack() as held:
        ports = [port_of(held.enter_context(closed_port())) for _ in range(150)]
        trace = probe_of(
            Impostor([(n, "127.0.0.1", port) for n, port in enumerate(ports)]), timeout=20
        )
    assert trace.outcome == "advertised-unreachable"
    assert sum(step.ok is False for step in trace.steps) == 150
    assert "Brokers 1, 2, 3, 4, 5 and 144 more failed too." in trace.verdict


def test_brokers_are_checked_at_once():
    everyone = threading.Barrier(8, timeout=10)

    def broker(connection):
        everyone.wait()
        Impostor()(connection)

    with ExitStack() as held:
        ports = [port_of(held.enter_context(serving(broker))) for _ in range(8)]
        trace = probe_of(Impostor([(n, "127.0.0.1", port) for n, port in enumerate(ports)]))
    assert trace.outcome == "ok"


@pytest.mark.parametrize("host", ["\x1b[2J.invalid", "a\0.invalid", "\x9b0m\u202e.invalid", ""])
def test_control_characters_are_spelled_out(host):
    trace = probe_of(Impostor([(1, host, 9092)], cluster_id="\x1b]0;title\x07"))
    assert trace.outcome == "advertised-unresolvable"
    assert all(text.isprintable() for text in (trace.verdict, *trace.advice))
    assert (render(trace) + trace.to_json()).replace("\n", "").isprintable()


@pytest.mark.parametrize("port", [0, -1, 70000])
def test_an_advertised_port_that_cannot_exist(port):
    trace = probe_of(Impostor([(1, "127.0.0.1", port)]))
    assert trace.outcome == "advertised-unreachable"
    assert f"{port} is not a port" in render(trace)


@pytest.mark.parametrize("version", [1, 3, 4, 9, 13, 40])
def test_it_negotiates_and_never_names_a_topic(version):
    peer = Impostor(version=version)
    assert probe_of(peer).outcome == "ok"
    asked = [(v, request) for key, v, request in peer.requests if key == METADATA.key]
    assert {v for v, _ in asked} == {min(version, 13)}
    for v, request in asked:
        kind = kio_schema(METADATA, v, "request").MetadataRequest
        _, offset = entity_reader(kind.__header_schema__)(request, 0)
        body, _ = entity_reader(kind)(request, offset)
        assert not body.topics
        assert not getattr(body, "allow_auto_topic_creation", False)


@pytest.mark.parametrize(
    ("partition", "outcome"),
    [
        ((1, (1, 2), (1, 2)), "listener-missing"),
        ((1, (1, 2), (1,)), "ok"),
        ((-1, (2,), (2,)), "ok"),
    ],
    ids=["unlisted follower in sync", "dead follower", "dead last replica"],
)
def test_only_a_live_broker_can_lack_a_listener(partition, outcome):
    assert probe_of(Impostor(partitions=[partition])).outcome == outcome


@pytest.mark.parametrize(
    ("partition", "outcome", "words"),
    [
        ((1, (1, 2), (1, 2)), "ok", "at the addresses that they advertise. Identity"),
        ((-1, (3,), (3,)), "ok", "No leader, so nothing can be written or read: orders-0."),
        ((1, (1, 3), (1,)), "ok", "But not every partition is well: 1 under-replicated."),
        ((1, (1, 2, 3), (1, 2)), "ok", "do not restart a broker yet: orders-0."),
        ((1, (1, 2), (1,)), "out-of-sync", "running do not copy from broker 1."),
    ],
    ids=["well", "leaderless", "dead follower", "one of two followers", "running follower"],
)
def test_partitions_that_are_not_well_are_reported(partition, outcome, words):
    with serving(Impostor()) as second:
        brokers = [(1, "127.0.0.1", None), (2, "127.0.0.1", port_of(second))]
        trace = probe_of(Impostor(brokers, partitions=[partition]), timeout=2)
    assert trace.outcome == outcome
    assert words in render(trace)


def test_a_cluster_that_already_lacks_replicas_is_first_put_back():
    trace = probe_of(Impostor(partitions=[(2, (1, 2), (2,))]), timeout=1)
    assert trace.outcome == "listener-missing"
    assert "first undo that change" in trace.advice[1]


def test_a_follower_that_catches_up_at_once_is_no_fault():
    class Recovering(Impostor):
        def answer(self, key, version, request, port):
            answer = super().answer(key, version, request, port)
            if key == METADATA.key and b"\xff\xff\xff\xff" in request:
                self.metadata = {"partitions": [(1, (1, 2), (1, 2))]}
            return answer

    with serving(Impostor()) as second:
        brokers = [(1, "127.0.0.1", None), (2, "127.0.0.1", port_of(second))]
        trace = probe_of(Recovering(brokers, partitions=[(1, (1, 2), (1,))]))
    assert trace.outcome == "ok" and "replicated" not in render(trace)


def test_a_coordinator_that_a_proxy_has_not_rewritten_is_dialled():
    with closed_port() as closed:
        found = b"\0" * 6 + b"\xff\xff" + (1).to_bytes(4) + b"\0\t127.0.0.1"
        peer = Impostor(raw={10: found + port_of(closed).to_bytes(4)}, topic="__consumer_offsets")
        peer.metadata["partitions"] = [(1, (1,), (1,))]
        with serving(peer) as address:
            assert probe(address).outcome == "ok"
            trace = probe(address, group="billing")
    assert trace.outcome == "advertised-unreachable"
    assert f"advertises {closed}" in trace.verdict
    assert trace.verdict.endswith("Broker 1 is the coordinator of the group billing.")


@pytest.mark.parametrize("theirs", ["IN", "OTHER", None])
@pytest.mark.parametrize("shared", [False, True])
def test_only_a_listener_that_brokers_are_known_not_to_use_may_be_changed(theirs, shared):
    with closed_port() as one, closed_port() as two:
        configs = {"broker.id": "1", "advertised.listeners": f"IN://{one}"}
        configs |= {"inter.broker.listener.name": theirs}
        ports = [port_of(one), port_of(one if shared else two)]
        brokers = [(n, "127.0.0.1", port) for n, port in enumerate(ports, 1)]
        advice = " ".join(probe_of(Impostor(brokers, raw={32: configs_response(**configs)})).advice)
    may_change = theirs == "OTHER"
    assert ("Correct IN://" in advice or "give IN such an address" in advice) == may_change
    assert ("Do not change the" in advice) != may_change
    assert "one at a time" in advice
    assert "such as" not in advice  # The bootstrap address may be one that the brokers share.


def test_two_names_for_one_socket_are_caught_without_describe_configs():
    trace = probe_of(Impostor([(1, "127.0.0.1", None), (2, "localhost", None)]))
    assert trace.outcome == "wrong-broker"


def test_two_brokers_that_advertise_one_dead_address():
    with closed_port() as closed:
        trace = probe_of(Impostor([(n, "127.0.0.1", port_of(closed)) for n in (1, 2)]))
    assert trace.outcome == "wrong-broker"
    assert f"sends clients to {closed} for brokers 1 and 2" in trace.verdict


def test_bootstrap_addresses_in_two_clusters():
    with serving(Impostor()) as first, serving(Impostor(cluster_id="two")) as second:
        trace = probe(f"{first},{second}")
    assert trace.outcome == "wrong-broker"
    assert f"{first} and {second} belong to different clusters" in trace.verdict


def test_another_cluster_outweighs_a_dead_broker_with_a_lower_id():
    with closed_port() as closed, serving(Impostor(cluster_id="two")) as other:
        brokers = [(1, "127.0.0.1", port_of(closed)), (2, "127.0.0.1", port_of(other))]
        trace = probe_of(Impostor(brokers))
    assert trace.outcome == "wrong-broker"
    assert "a broker in cluster two answered. Broker 1 failed too." in trace.verdict


def test_an_empty_broker_list():
    trace = probe_of(Impostor([]))
    assert trace.outcome == "listener-missing"
    assert "The broker list is empty" in trace.verdict


def test_the_advice_names_the_listeners_that_the_broker_describes():
    with closed_port() as closed:
        configs = {
            "broker.id": "1",
            "advertised.listeners": f"in://{closed}, OUT://[::1]:9094,RAFT://:9093,junk",
            "controller.listener.names": "raft",
        }
        brokers = [(1, "127.0.0.1", port_of(closed))]
        trace = probe_of(Impostor(brokers, raw={32: configs_response(**configs)}))
    assert "listener IN. Broker 1 also has OUT://[::1]:9094: if that" in trace.advice[0]
    assert any("add a listener" in each for each in trace.advice)


def test_a_service_that_describes_any_id_proves_nothing():
    trace = probe_of(Impostor(raw={32: configs_response()}))
    assert "Identity is unverified for broker 1" in trace.verdict


@pytest.mark.parametrize("dead", [closed_port, lambda: serving(silent)], ids=["closed", "silent"])
def test_one_dead_bootstrap_address_does_not_matter(dead):
    with dead() as first, serving(Impostor()) as second:
        trace = probe(f"{first}, {second}", timeout=3)
    assert trace.outcome == "ok"
    assert f"did not work at {first}" in trace.advice[0]


def test_the_bootstrap_address_that_got_furthest_gives_the_verdict():
    with closed_port() as first, serving(web_server) as second:
        assert probe(f"{first},{second}").outcome == "protocol-mismatch"


def test_an_address_that_leads_to_another_listener_is_pointed_out():
    with serving(Impostor([(1, "kafka0.internal", 29092)])) as internal:
        trace = probe_of(Impostor([(1, "127.0.0.1", port_of(internal))]))
    assert "hands out kafka0.internal:29092" in render(trace)


def resolving(monkeypatch, *addresses):
    """Makes kafka.test resolve to these addresses, each with a port of its own."""
    real = socket.getaddrinfo

    def getaddrinfo(host, port, family, kind):
        if host != "kafka.test":
            return real(host, port, family, kind)
        found = [real(*address, 0, kind)[0] for address in addresses]
        return [entry for entry in found if family in (0, entry[0])]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)


def test_a_broker_beside_the_bootstrap_name_needs_a_wildcard_record(monkeypatch):
    real = socket.getaddrinfo

    def getaddrinfo(host, *rest):
        if host != "bootstrap.c1.test":
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return real("127.0.0.1", *rest)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    with serving(Impostor([(1, "b1.zone.c1.test", None)])) as address:
        trace = probe(f"bootstrap.c1.test:{port_of(address)}")
    assert trace.advice[0].endswith("a wildcard record *.zone.c1.test.")


def test_a_close_in_the_handshake_may_be_a_proxy_that_routes_by_name():
    assert "(SNI)" in probe_of(lambda connection: None, TLS).advice[0]
    assert "(SNI)" not in render(probe_of(lambda connection: None))


def test_ipv6_first_falls_back_to_ipv4(monkeypatch):
    with serving(Impostor()) as address, closed_port() as closed:
        # IPv4-mapped, so that it is an IPv6 address that is certain to refuse.
        six = ("::ffff:127.0.0.1", port_of(closed))
        resolving(monkeypatch, six, ("127.0.0.1", port_of(address)))
        trace = probe("kafka.test")
        assert trace.outcome == "ok"
        assert trace.connections[0].failure is None
        assert "broker.address.family=v4" in trace.advice[0]
        assert probe("kafka.test", {"broker.address.family": "v4"}).advice == ()


@pytest.mark.parametrize("first", [silent, lambda connection: None], ids=["silent", "hangs up"])
def test_a_name_is_as_good_as_its_best_address(monkeypatch, first):
    with serving(first) as bad, serving(Impostor()) as good:
        resolving(monkeypatch, ("127.0.0.1", port_of(bad)), ("127.0.0.1", port_of(good)))
        assert probe("kafka.test", timeout=3).outcome == "ok"


def test_of_several_failures_the_telling_one_is_reported(monkeypatch):
    with closed_port() as closed, serving(lambda connection: None) as proxy:
        resolving(monkeypatch, ("127.0.0.1", port_of(proxy)), ("127.0.0.1", port_of(closed)))
        trace = probe("kafka.test")
    assert "nothing is behind it" in trace.verdict
    assert f"{closed}: connection refused" in render(trace)


def test_a_refusal_is_not_hidden_by_a_family_that_is_switched_off(monkeypatch):
    connect = socket.socket.connect

    def without_ipv6(self, address):
        if self.family == socket.AF_INET6:
            raise OSError(errno.EADDRNOTAVAIL, "Cannot assign requested address")
        connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", without_ipv6)
    with closed_port() as closed:
        resolving(monkeypatch, ("::1", port_of(closed)), ("127.0.0.1", port_of(closed)))
        trace = probe("kafka.test")
    assert [step.detail for step in trace.steps[1:]] == ["connection refused"]


def test_a_hung_resolver_holds_up_neither_the_verdict_nor_the_exit():
    program = (
        "import socket, threading\n"
        "socket.getaddrinfo = lambda *_: threading.Event().wait()\n"
        "from listenerlab.cli import main\n"
        "main(['doctor', 'kafka.test', '--timeout', '0.3', '--json'])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=20)
    assert done.returncode == 1
    assert "DNS did not resolve in time" in judged(Trace.from_json(done.stdout)).verdict


def test_it_runs_inside_an_event_loop_and_in_threads():
    async def cell():
        return probe(address).outcome

    with serving(Impostor()) as address, ThreadPoolExecutor() as pool:
        assert asyncio.run(cell()) == "ok"
        assert [trace.outcome for trace in pool.map(probe, [address] * 4)] == ["ok"] * 4


def test_a_peer_cannot_echo_the_password():
    words = b"wrong: hunter2\x1b[0m"
    refusal = b"\0\x3a" + len(words).to_bytes(2) + words + bytes(12)
    settings = {
        "security.protocol": "SASL_PLAINTEXT",
        "sasl.mechanism": "PLAIN",
        "sasl.username": "app",
        "sasl.password": "hunter2",
    }
    trace = probe_of(Impostor(raw={17: bytes(6), 36: refusal}), settings)
    assert trace.outcome == "auth-failed"
    assert "wrong: ***\\x1b[0m" in trace.verdict


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_an_unusable_timeout(timeout):
    with pytest.raises(BadInput, match="timeout"):
        probe("kafka.test", timeout=timeout)
