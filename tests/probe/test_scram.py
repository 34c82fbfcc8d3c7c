"""The probe's SCRAM against scramp's server, which shares no code with it."""

import hashlib
import hmac

import pytest
from scramp import ScramMechanism

from listenerlab.kafka.client import ClientSettings
from listenerlab.probe import scram
from listenerlab.probe.failure import Failure
from listenerlab.trace import Cause

SALT = b"sixteen of salt."


def broker(mechanism, user, password, heard):
    """The credential is stored as Kafka stores it, from the password's own UTF-8."""
    digest = {"SCRAM-SHA-256": "sha256", "SCRAM-SHA-512": "sha512"}[mechanism]
    salted = hashlib.pbkdf2_hmac(digest, password.encode(), SALT, 4096)
    stored = hashlib.new(digest, hmac.digest(salted, b"Client Key", digest)).digest()
    users = {user: (SALT, stored, hmac.digest(salted, b"Server Key", digest), 4096)}
    server = ScramMechanism(mechanism).make_server(lambda name: users[str(name)])

    def exchange(message):
        heard.append(message)
        if len(heard) == 1:
            server.set_client_first(message)
            return server.get_server_first()
        server.set_client_final(message)
        return server.get_server_final()

    return exchange


def credentials(mechanism="SCRAM-SHA-256", user="app", password="hunter2"):
    return ClientSettings(sasl_mechanism=mechanism, sasl_username=user, sasl_password=password)


@pytest.mark.parametrize("mechanism", ["SCRAM-SHA-256", "SCRAM-SHA-512"])
@pytest.mark.parametrize("password", ["hunter2", "m²", "a\xa0b", "tab\t", "\U0001f511"])
def test_a_password_is_hashed_as_it_is(mechanism, password):
    heard = []
    exchange = broker(mechanism, "a=b,c", password, heard)
    scram.log_in(exchange, credentials(mechanism, "a=b,c", password))
    assert len(heard) == 2


@pytest.mark.parametrize(("option", "sent"), [('tokenauth="TRUE"', True), ("", False)])
def test_a_delegation_token_is_announced(option, sent):
    jaas = f'ScramLoginModule required username="id" password="hmac" {option};'
    settings = ClientSettings.parse({"sasl.mechanism": "SCRAM-SHA-256", "sasl.jaas.config": jaas})
    heard = []
    with pytest.raises(Failure):
        scram.log_in(lambda message: heard.append(message) or "", settings)
    assert heard[0].endswith(",tokenauth=true") == sent


@pytest.mark.parametrize(
    ("challenge", "cause", "messages"),
    [
        ("r={}x,s=c2FsdA==,i=4096", Cause.LOGIN_REJECTED, 2),
        ("r={}x,s=c2FsdA==,i=4095", Cause.LOGIN_REJECTED, 1),
        ("r={}x,s=c2FsdA==,i=100001", Cause.NOT_KAFKA, 1),
        ("r={},s=c2FsdA==,i=4096", Cause.LOGIN_REJECTED, 1),
        ("r=other,s=c2FsdA==,i=4096", Cause.LOGIN_REJECTED, 1),
        ("r={}x,s=c,i=4096", Cause.LOGIN_REJECTED, 1),
        ("e=other-error", Cause.LOGIN_REJECTED, 1),
    ],
)
def test_a_peer_that_does_not_know_the_password(challenge, cause, messages):
    heard = []

    def exchange(message):
        heard.append(message)
        return challenge.format(message.partition(",r=")[2]) if len(heard) == 1 else "v=AAAA"

    with pytest.raises(Failure) as failure:
        scram.log_in(exchange, credentials())
    assert (failure.value.cause, len(heard)) == (cause, messages)
