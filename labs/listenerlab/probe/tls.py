"""The client's side of TLS: its contexts, and what OpenSSL's errors mean."""

import ssl
from collections.abc import Callable
from dataclasses import dataclass

from listenerlab.catalogue import steps as words
from listenerlab.catalogue.text import listed, quoted
from listenerlab.kafka.client import ClientSettings
from listenerlab.probe.failure import Failure
from listenerlab.trace import Cause

# Any other code means that the chain is not trusted. The small ones are OpenSSL's X509_V_ERR_*.
# The system's own check gives errSec* on macOS, which are negative, and CERT_E_* on Windows.
_VERIFY_CODES = {
    **dict.fromkeys((9, 10, -67818, -67819, 0x800B0101), Cause.EXPIRED),
    **dict.fromkeys((62, 64, -67602, 0x800B010F), Cause.WRONG_NAME),
}
_NOT_TLS = (
    "WRONG_VERSION_NUMBER",
    "RECORD_LAYER_FAILURE",
    "PACKET_LENGTH_TOO_LONG",
    "HTTP_REQUEST",
)
_CERTIFICATE_ALERTS = ("CERTIFICATE", "UNKNOWN_CA", "ACCESS_DENIED")


@dataclass(frozen=True)
class Contexts:
    """Each gives the context for one handshake.

    `strict` checks everything. `lenient` exists if the user's settings check less.
    """

    strict: Callable[[], ssl.SSLContext]
    lenient: Callable[[], ssl.SSLContext] | None


def contexts(settings: ClientSettings) -> Contexts:
    """Read the stores that the settings name. Raises BadInput if one cannot be used."""
    strict = _source(settings, chain=True, name=True)
    if settings.verify_chain and settings.verify_name:
        return Contexts(strict, None)
    return Contexts(strict, _source(settings, chain=settings.verify_chain, name=False))


def _source(settings: ClientSettings, *, chain: bool, name: bool) -> Callable[[], ssl.SSLContext]:
    first = _context(settings, chain=chain, name=name)
    if type(first) is ssl.SSLContext:
        return lambda: first
    # truststore lets a context shake one hand at a time, so a silent broker would hold up the rest.
    return lambda: _context(settings, chain=chain, name=name)


def _context(settings: ClientSettings, *, chain: bool, name: bool) -> ssl.SSLContext:
    from listenerlab.probe import stores

    context = stores.trusting(settings)
    context.check_hostname = name
    context.verify_mode = ssl.CERT_REQUIRED if chain else ssl.CERT_NONE
    # As in Java, whatever is in the truststore is trusted, root or not.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    stores.load_identity(context, settings)
    return context


def onlooker() -> ssl.SSLContext:
    """Checks nothing, so it is used only to look at a certificate. Nothing is sent through it."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def sceptic() -> ssl.SSLContext:
    """Trusts nobody, so its handshake ends as soon as the peer shows a certificate."""
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def tls_failure(error: ssl.SSLError) -> Failure | None:
    """None if the peer merely hung up."""
    if isinstance(error, ssl.SSLCertVerificationError):
        cause = _VERIFY_CODES.get(error.verify_code, Cause.UNTRUSTED)
        wrong_name = cause is Cause.WRONG_NAME
        return Failure(cause, words.NAME_MISMATCH if wrong_name else error.verify_message)
    reason = getattr(error, "reason", None) or ""
    if not reason or "EOF" in reason:
        return None
    if reason in _NOT_TLS:
        return Failure(Cause.NO_TLS, words.NOT_TLS)
    said = reason.lower().replace("_", " ")
    if "ALERT" in reason and any(alert in reason for alert in _CERTIFICATE_ALERTS):
        return Failure(
            Cause.CERTIFICATE_REJECTED, words.ALERT.format(alert=said.partition("alert ")[2])
        )
    return Failure(Cause.TLS_REFUSED, said, reason)


def describe(der: bytes, cause: Cause | None = None) -> str:
    """The part of a certificate that explains `cause`; with none, its names and its last day."""
    from cryptography import x509

    try:
        certificate = x509.load_der_x509_certificate(der)
        start, end = certificate.not_valid_before_utc, certificate.not_valid_after_utc
        if cause is Cause.EXPIRED:
            return words.VALID_FROM.format(start=start, end=end)
        if cause is Cause.UNTRUSTED:
            return words.ISSUED_BY.format(issuer=quoted(certificate.issuer.rfc4514_string()))
        names = [
            quoted(str(name.value), 80)
            for extension in certificate.extensions
            if isinstance(extension.value, x509.SubjectAlternativeName)
            for name in extension.value
            if isinstance(name, x509.DNSName | x509.IPAddress)
        ]
        subject = quoted(certificate.subject.rfc4514_string())
    except (
        ValueError,
        x509.InvalidVersion,
        x509.DuplicateExtension,
        x509.UnsupportedGeneralNameType,
    ):
        return words.UNREADABLE_CERTIFICATE
    covered = listed(names) or words.NO_ALT_NAME.format(subject=subject)
    if cause:
        return words.ISSUED_FOR.format(names=covered)
    return words.ISSUED_UNTIL.format(names=covered, end=end)
