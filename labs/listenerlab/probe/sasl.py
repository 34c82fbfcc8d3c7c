"""Logging in with SASL PLAIN or SCRAM."""

from listenerlab.catalogue import steps as words
from listenerlab.catalogue.text import listed, quoted
from listenerlab.kafka.client import PASSWORD_MECHANISMS, ClientSettings
from listenerlab.kafka.messages import SASL_AUTHENTICATE, SASL_HANDSHAKE, error_name
from listenerlab.probe import scram
from listenerlab.probe.failure import Failure
from listenerlab.probe.wire import Wire
from listenerlab.trace import Cause


def offered(wire: Wire) -> str | None:
    """The listener's mechanisms, or None if it has no SASL. This uses the connection up."""
    answer = wire.call(SASL_HANDSHAKE, mechanism="")
    return _names(answer.mechanisms) if answer.mechanisms else None


def log_in(wire: Wire, settings: ClientSettings) -> None:
    mechanism = settings.sasl_mechanism
    answer = wire.call(SASL_HANDSHAKE, mechanism=mechanism)
    error = error_name(answer.error_code)
    if error == "ILLEGAL_SASL_STATE":
        raise Failure(Cause.NO_SASL, words.NO_SASL)
    offers = _names(answer.mechanisms)
    if mechanism not in PASSWORD_MECHANISMS:
        detail = words.NOT_TRIED.format(mechanism=mechanism, offered=offers)
        raise Failure(Cause.FOREIGN_MECHANISM, detail)
    if error:
        detail = words.NOT_ENABLED.format(mechanism=mechanism, offered=offers)
        raise Failure(Cause.MECHANISM_OFF, detail)
    if mechanism == "PLAIN":
        _exchange(wire, f"\0{settings.sasl_username}\0{settings.sasl_password}", settings)
    else:
        scram.log_in(lambda message: _exchange(wire, message, settings), settings)


def _exchange(wire: Wire, message: str, settings: ClientSettings) -> str:
    token = message.encode(errors="surrogateescape")
    try:
        if wire.version(SASL_HANDSHAKE) == 0:
            # Before Kafka 1.0, tokens travel as bare frames.
            return wire.exchange(token).decode(errors="replace")
        answer = wire.call(SASL_AUTHENTICATE, auth_bytes=token)
    except Failure as failure:
        if failure.cause is Cause.HUNG_UP:
            raise Failure(Cause.LOGIN_REJECTED, words.CLOSED_IN_LOGIN) from None
        raise
    if error := error_name(answer.error_code):
        said = (answer.error_message or error).replace(settings.sasl_password or "\0", "***")
        raise Failure(Cause.LOGIN_REJECTED, quoted(said))
    return bytes(answer.auth_bytes).decode(errors="replace")


def _names(mechanisms: tuple[str, ...]) -> str:
    return listed(sorted(quoted(name, 20) for name in mechanisms)) or words.NO_MECHANISM
