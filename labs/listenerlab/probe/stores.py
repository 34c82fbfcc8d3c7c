"""Truststores and keystores. The format is told from the content, whatever the file is called."""

import os
import re
import secrets
import shlex
import ssl
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import truststore
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, pkcs12

from listenerlab.catalogue.text import listed, quoted
from listenerlab.errors import BadInput, WrongPassword
from listenerlab.kafka.client import ClientSettings
from listenerlab.probe import jks
from listenerlab.readers.decoding import MAX_BYTES, limited

_DER_SEQUENCE = b"\x30"
_PEM_BLOCK = re.compile(r"-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \1-----", re.S)


@dataclass(frozen=True)
class _Store:
    """`name` is for error messages."""

    name: str
    data: bytes = field(repr=False)

    @property
    def is_binary(self) -> bool:
        # A long DER sequence has a length byte of 0x80 or more, which no text has there.
        return self.data[:1] == _DER_SEQUENCE and self.data[1:2] >= b"\x80"

    @property
    def is_javas(self) -> bool:
        return self.data.startswith((jks.JKS, jks.JCEKS))

    def blocks(self, label: str) -> list[bytes]:
        """PEM blocks, rewrapped: in a properties file they lose their line breaks."""
        # OpenSSL and Java look for the blocks in the bytes, whatever else is in the file.
        text = limited(self.data, self.name).decode("iso-8859-1")
        found = _PEM_BLOCK.findall(re.sub(r"\r\n?|\\n", "\n", text))
        if not found and "\0" in text:
            raise BadInput(
                f"{self.name} is not a text file, or is in UTF-16 or UTF-32, in which a client "
                "finds no PEM.",
                "Give it as PEM or PKCS12. If it is PEM, save it as UTF-8.",
            )
        blocks = []
        for kind, body in found:
            if kind.endswith(label):
                if "Proc-Type" not in body:
                    letters = re.sub(r"[\s\\]", "", body)
                    body = "\n" + "".join(f"{line}\n" for line in re.findall(".{1,64}", letters))
                blocks.append(f"-----BEGIN {kind}-----{body}-----END {kind}-----\n".encode())
        return blocks


def trusting(settings: ClientSettings) -> ssl.SSLContext:
    """A client's context that trusts what the settings name, or else what the system trusts."""
    if settings.ca_pem or settings.ca_location not in (None, "", "probe"):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        load_trust(context, settings)
        return context
    # Not OpenSSL's default, which is empty in the Python that python.org builds for macOS.
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def lacks_a_root(settings: ClientSettings) -> bool:
    """Whether the settings name certificates to trust, and none of them is a root."""
    with suppress(BadInput, ValueError):
        trusted = trusted_certificates(settings)
        return bool(trusted) and all(each.subject != each.issuer for each in trusted)
    return False


def load_trust(context: ssl.SSLContext, settings: ClientSettings) -> None:
    """Trust what the settings name."""
    folder = _ca_folder(settings)
    if folder:
        context.load_verify_locations(capath=folder)
    if trusted := trusted_certificates(replace(settings, ca_location=None) if folder else settings):
        context.load_verify_locations(
            cadata=b"".join(c.public_bytes(Encoding.DER) for c in trusted)
        )


def trusted_certificates(settings: ClientSettings) -> list[x509.Certificate]:
    """The certificates at the location and, as in librdkafka, the inline ones as well.

    There are none if the settings name no truststore.
    """
    folder = _ca_folder(settings)
    # "probe" is librdkafka's word for the system's store.
    location = None if folder or settings.ca_location == "probe" else settings.ca_location
    found = _hashed_certificates(folder) if folder else []
    inline = _open(None, settings.ca_pem, "the inline CA certificate")
    for store in filter(None, (_open(location, None, ""), inline)):
        found += _certificates(store, settings.ca_password, "ssl.truststore.password")
    if folder and not found:
        raise BadInput(
            f"No certificate in {quoted(str(folder), 1000)} is named after its hash.",
            "Run `openssl rehash` on the folder, or name one file in ssl.ca.location.",
        )
    return found


def _ca_folder(settings: ClientSettings) -> Path | None:
    path = _path(settings.ca_location) if settings.ca_location else None
    return path if path and settings.ca_location != "probe" and path.is_dir() else None


def _hashed_certificates(folder: Path) -> list[x509.Certificate]:
    """OpenSSL looks in a folder only under such names, and passes over what it cannot read."""
    found: list[x509.Certificate] = []
    for path in sorted(folder.glob("[0-9a-f]" * 8 + ".[0-9]*")):
        with suppress(OSError, BadInput):
            found += _certificates(_Store(path.name, path.read_bytes()), None, "")
    return found


def load_identity(context: ssl.SSLContext, settings: ClientSettings) -> None:
    """Offer the client certificate that the settings name, if they name one."""
    identity = client_identity(settings)
    if identity is None:
        return
    key, chain = identity
    # The ssl module reads keys only from files, so this one is encrypted for its moment on disk.
    password = secrets.token_hex().encode()
    encryption = serialization.BestAvailableEncryption(password)
    pem = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, encryption)
    try:
        with TemporaryDirectory(prefix="listenerlab-") as folder:
            path = Path(folder, "client.pem")
            path.write_bytes(pem + b"".join(c.public_bytes(Encoding.PEM) for c in chain))
            context.load_cert_chain(path, password=password)
    except ssl.SSLError as error:
        raise BadInput(
            f"OpenSSL refuses the client certificate: {error.reason}.",
            "Issue a new one with a stronger key or signature.",
        ) from None
    except OSError as error:
        raise BadInput(
            f"Cannot hand the client's key to OpenSSL: {error.strerror}.",
            "Set TMPDIR to a folder that you can write to.",
        ) from None


def client_identity(
    settings: ClientSettings,
) -> tuple[PrivateKeyTypes, list[x509.Certificate]] | None:
    """The client's key and its certificates, its own first."""
    keystore = _open(settings.keystore_location, None, "")
    certificate = _open(
        settings.certificate_location, settings.certificate_pem, "the inline client certificate"
    )
    key_store = _open(settings.key_location, settings.key_pem, "the inline key")
    if keystore and keystore.is_javas:
        return _java_identity(keystore, settings)
    if keystore and keystore.is_binary:
        # librdkafka loads a PKCS12 keystore last, over any other certificate and key.
        certificate = key_store = None
    chain_from, key_from = certificate or keystore, key_store or keystore or certificate
    if key_from is None:
        return None
    if chain_from is None:
        raise BadInput("There is a client key but no certificate.", "Set ssl.certificate.location.")
    password = settings.keystore_password or settings.key_password
    chain = _certificates(chain_from, password, "ssl.keystore.password")
    if key_from is keystore and key_from.is_binary:
        key = _pkcs12(key_from, password, "ssl.keystore.password").key
    else:
        key = _key(key_from, settings.key_password)
    if key is None:
        raise BadInput(
            f"There is no private key in {key_from.name}.",
            "Set ssl.key.location, or name a keystore that holds the key in ssl.keystore.location.",
        )
    chain.sort(key=lambda certificate: certificate.public_key() != key.public_key())
    if chain[0].public_key() != key.public_key():
        raise BadInput(
            f"The key in {key_from.name} does not belong to {chain_from.name}.",
            "Use the key that the certificate was issued for.",
        )
    return key, chain


def _java_identity(
    store: _Store, settings: ClientSettings
) -> tuple[PrivateKeyTypes, list[x509.Certificate]] | None:
    """As in Java, a keystore that holds no key gives the client no certificate."""
    entries = _java_entries(store, settings.keystore_password, "ssl.keystore.password")
    keys = [entry for entry in entries if entry.locked and entry.chain]
    if not keys:
        return None
    if len(keys) > 1:
        raise BadInput(
            f"{store.name} holds the keys {listed([quoted(each.alias, 60) for each in keys])}, "
            "and doctor cannot tell which of them Java would choose.",
            f"Copy the one to try, and name the new file:\n  {_keytool(store)} -srcalias ALIAS",
        )
    if store.data.startswith(jks.JCEKS):
        raise BadInput(
            f"{store.name} is a JCEKS store, whose keys only Java reads.",
            f"Convert it, and name the new file:\n  {_keytool(store)} -srcstoretype JCEKS",
        )
    password = settings.key_password or settings.keystore_password
    with suppress(ValueError, UnsupportedAlgorithm):
        if plain := jks.unlocked(keys[0].locked, password or ""):
            return serialization.load_der_private_key(plain, None), keys[0].chain
    raise _locked(store, password)


def _java_entries(store: _Store, password: str | None, setting: str) -> list[jks.Entry]:
    """As in Java, the certificates can be read with no password, but not with a wrong one."""
    if password and not jks.is_right(limited(store.data, store.name), password):
        raise WrongPassword(
            f"Cannot open {store.name} as JKS: the password is wrong, or the file is damaged.",
            f"Check {setting}. Maven damages a store that it filters as a resource.",
        )
    try:
        return jks.entries(store.data)
    except (ValueError, x509.InvalidVersion):
        raise BadInput(
            f"Cannot read {store.name} as JKS: it is damaged, or holds a secret key.",
            f"If Java can read it, convert it and name the new file:\n  {_keytool(store)}",
        ) from None


def _keytool(store: _Store) -> str:
    source, target = shlex.quote(store.name), shlex.quote(f"{store.name}.p12")
    return f"keytool -importkeystore -srckeystore {source} -destkeystore {target}"


def is_pem(location: str) -> bool:
    """Whether librdkafka can take this file as PEM."""
    if location == "probe" or _path(location).is_dir():
        return True
    store = _open(location, None, "")
    return store is not None and not store.is_binary and b"-----BEGIN " in store.data


def is_binary(location: str) -> bool:
    """Whether this file is DER or PKCS12."""
    store = _open(location, None, "")
    return store is not None and store.is_binary


def _path(location: str) -> Path:
    if "-----BEGIN" in location or not location.isprintable() or len(location) > 1000:
        # Not echoed: it may be a key.
        raise BadInput(
            "An ssl.*.location setting does not hold a path.",
            "In a Java properties file, write / or \\\\ for a backslash. Inline PEM belongs in "
            "ssl.ca.pem, ssl.certificate.pem and ssl.key.pem.",
        )
    return Path(os.path.expanduser(location))  # noqa: PTH111 (Path's raises on an unknown user)


def _open(location: str | None, inline: str | None, name: str) -> _Store | None:
    if inline:
        return _Store(name, inline.encode(errors="replace"))
    if not location:
        return None
    path = _path(location)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(
            f"Cannot read {location}: {error.strerror}.",
            "Check the path. A relative one starts from the current folder.",
        ) from None
    return _Store(quoted(location, 1000), data)


def _certificates(store: _Store, password: str | None, setting: str) -> list[x509.Certificate]:
    found: list[x509.Certificate] = []
    if store.is_javas:
        # Of a key's chain, Java trusts only the first certificate.
        found = [one for each in _java_entries(store, password, setting) for one in each.chain[:1]]
    elif store.is_binary:
        try:
            found = [x509.load_der_x509_certificate(store.data)]
        except (ValueError, x509.InvalidVersion):
            bundle = _pkcs12(store, password, setting)
            found = [each.certificate for each in (bundle.cert, *bundle.additional_certs) if each]
    else:
        blocks = store.blocks("CERTIFICATE")  # Its own refusal must not be suppressed.
        with suppress(ValueError, x509.InvalidVersion):
            found = [x509.load_pem_x509_certificate(block) for block in blocks]
    if not found:
        raise BadInput(
            f"There is no readable certificate in {store.name}.", "Give it as PEM, PKCS12 or JKS."
        )
    return found


def _pkcs12(store: _Store, password: str | None, setting: str) -> pkcs12.PKCS12KeyAndCertificates:
    try:
        return pkcs12.load_pkcs12(store.data, _bytes(password))
    except (ValueError, UnsupportedAlgorithm):
        raise WrongPassword(
            f"Cannot open {store.name} as PKCS12: the password is "
            f"{'wrong' if password else 'missing'}, or the file is damaged.",
            f"Check {setting}.",
        ) from None


def _key(store: _Store, password: str | None) -> PrivateKeyTypes | None:
    if store.is_binary:
        load, blocks = serialization.load_der_private_key, [store.data]
    else:
        load, blocks = serialization.load_pem_private_key, store.blocks("PRIVATE KEY")
    if not blocks:
        return None
    # Like the real clients, ignore a password that the key does not need.
    for attempt in (None, _bytes(password)):
        with suppress(TypeError, ValueError, UnsupportedAlgorithm):
            return load(blocks[0], attempt)
    raise _locked(store, password)


def _locked(store: _Store, password: str | None) -> WrongPassword:
    return WrongPassword(
        f"Cannot read the key in {store.name}: the password is "
        f"{'wrong' if password else 'missing'}, or the key is damaged.",
        "Check ssl.key.password.",
    )


def _bytes(password: str | None) -> bytes | None:
    return password.encode(errors="surrogateescape") if password else None
