"""SCRAM (RFC 5802) as Kafka speaks it.

The RFC normalises a password before hashing it, and so do the libraries. Kafka and its clients
hash it as it is, so a library would call a right password such as `m²` wrong.
"""

import hashlib
import hmac
import re
import secrets
from base64 import b64decode, b64encode
from collections.abc import Callable

from listenerlab.catalogue import steps as words
from listenerlab.kafka.client import ClientSettings
from listenerlab.probe.failure import Failure
from listenerlab.trace import Cause

# Kafka allows 4,096 to 16,384. With no ceiling, a peer could set the client hashing for hours.
_MIN_ITERATIONS = 4096
_MAX_ITERATIONS = 100_000
_BASE64 = r"(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"
_CHALLENGE = re.compile(rf"r=([^,]+),s=({_BASE64}),i=([0-9]{{1,12}})(?:,.*)?")
_NO_CHANNEL_BINDING = "n,,"


def log_in(exchange: Callable[[str], str], settings: ClientSettings) -> None:
    """`exchange` sends one message and returns the answer."""
    digest = settings.sasl_mechanism.replace("SCRAM-SHA-", "sha")
    user = (settings.sasl_username or "").replace("=", "=3D").replace(",", "=2C")
    ours = secrets.token_hex(16)
    greeting = f"n={user},r={ours}" + (",tokenauth=true" if settings.uses_token else "")
    challenge = exchange(_NO_CHANNEL_BINDING + greeting)
    nonce, salt, iterations = _read_challenge(challenge, ours)

    def sign(key: bytes, text: str) -> bytes:
        return hmac.digest(key, _bytes(text), digest)

    salted = hashlib.pbkdf2_hmac(digest, _bytes(settings.sasl_password or ""), salt, iterations)
    reply = f"c={_base64(_bytes(_NO_CHANNEL_BINDING))},r={nonce}"
    transcript = f"{greeting},{challenge},{reply}"
    key = sign(salted, "Client Key")
    mask = sign(hashlib.new(digest, key).digest(), transcript)
    proof = bytes(a ^ b for a, b in zip(key, mask, strict=True))
    verifier = exchange(f"{reply},p={_base64(proof)}").partition(",")[0]
    if verifier != f"v={_base64(sign(sign(salted, 'Server Key'), transcript))}":
        raise Failure(Cause.LOGIN_REJECTED, words.SCRAM_UNVERIFIED)


def _read_challenge(challenge: str, ours: str) -> tuple[str, bytes, int]:
    """The nonce, the salt and the number of iterations."""
    match = _CHALLENGE.fullmatch(challenge)
    if not match or not match[1].startswith(ours) or match[1] == ours:
        raise Failure(Cause.LOGIN_REJECTED, words.SCRAM_UNVERIFIED)
    iterations = int(match[3])
    if iterations < _MIN_ITERATIONS:
        raise Failure(Cause.LOGIN_REJECTED, words.SCRAM_UNVERIFIED)
    if iterations > _MAX_ITERATIONS:
        raise Failure(Cause.NOT_KAFKA, words.TOO_MANY_ITERATIONS)
    return match[1], b64decode(match[2]), iterations


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _base64(data: bytes) -> str:
    return b64encode(data).decode()
