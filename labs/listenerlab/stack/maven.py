"""Jars by their coordinates, through Maven and whatever stands between it and the repository."""

import os
import shutil
import ssl
import tempfile
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from listenerlab.errors import BadInput
from listenerlab.stack import java, locks, proxy, tools
from listenerlab.stack.downloads import online
from listenerlab.stack.paths import CACHE

# Not ~/.m2/repository. Maven leaves some versions there without their jars, and that makes the
# reader's own `spark-submit --packages` fail.
REPOSITORY = CACHE / "m2-repository"

_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>listenerlab</groupId><artifactId>jars</artifactId><version>1</version>
<packaging>pom</packaging><dependencies>{}</dependencies></project>"""
_DEPENDENCY = (
    "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
)
# A run this short spends less without the optimising compiler.
_QUICK = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
_REMEDY = (
    "Check the network and the free disk space, then run the same command again. Behind a proxy, "
    "set HTTPS_PROXY. A mirror goes in ~/.m2/settings.xml."
)


def copy(coordinates: Sequence[str], folder: Path, *options: str) -> None:
    """Put these jars in `folder`, with those that they need to run."""
    runtime = java.ensure()
    mvn = shutil.which("mvn") or tools.MAVEN.fetch() / "bin" / "mvn"
    # Two Mavens at once can damage the repository that they share.
    with (
        locks.held(CACHE / "maven.lock", "running Maven", 3600),
        tempfile.TemporaryDirectory() as scratch,
    ):
        pom = Path(scratch, "pom.xml")
        pom.write_text(_POM.format("".join(_DEPENDENCY.format(*c.split(":")) for c in coordinates)))
        command = [mvn, "--batch-mode", "--quiet", "--strict-checksums", "--file", pom]
        command.append(f"-Dmaven.repo.local={REPOSITORY}")
        if settings := with_proxy(Path.home() / ".m2" / "settings.xml"):
            # A file in a private folder, because a command line would show the proxy's password.
            Path(scratch, "settings.xml").write_bytes(settings)
            command += ["--settings", Path(scratch, "settings.xml")]
        if runtime.home.is_relative_to(tools.JAVA.folder):
            command += _trusting_what_the_machine_does(Path(scratch, "roots.p12"))
        online(
            [*command, _COPY, f"-DoutputDirectory={folder}", "-DincludeScope=runtime", *options],
            timeout=1800,
            remedy=_REMEDY,
            env={
                "JAVA_HOME": str(runtime.home),
                "MAVEN_OPTS": f"{_QUICK} {os.environ.get('MAVEN_OPTS', '')}",
            },
        )


def with_proxy(own: Path) -> bytes | None:
    """The reader's `own` settings with the proxy of HTTPS_PROXY, which Maven ignores, added.

    None if there is nothing to add: there is no such proxy, or those settings name their own.
    """
    variables = proxy.from_the_environment()
    if not (url := variables.get("https_proxy") or variables.get("all_proxy")):
        return None
    try:
        settings = ElementTree.fromstring(own.read_bytes() if own.exists() else "<settings/>")
    except ElementTree.ParseError as error:
        raise BadInput(f"{own} cannot be read: {error}.", "Correct it, or move it away.") from None
    for element in settings.iter():
        element.tag = element.tag.rpartition("}")[2]  # Maven does not read a namespace's prefix.
    settings.attrib.clear()
    if settings.find("proxies/proxy") is not None:
        return None

    address = proxy.address(url)
    domains = [name.lstrip("*.") for name in proxy.exceptions()]
    values = {
        "protocol": "http",  # Maven tunnels HTTPS through such a proxy.
        "host": address.hostname,
        "port": str(address.port or 80),
        "username": unquote(address.username or ""),
        "password": unquote(address.password or ""),
        "nonProxyHosts": "|".join(f"{name}|*.{name}" if name else "*" for name in domains),
    }
    if (proxies := settings.find("proxies")) is None:
        proxies = ElementTree.SubElement(settings, "proxies")
    entry = ElementTree.SubElement(proxies, "proxy")
    for name, value in values.items():
        if value:
            ElementTree.SubElement(entry, name).text = value
    return bytes(ElementTree.tostring(settings, "utf-8"))


def _trusting_what_the_machine_does(store: Path) -> list[str]:
    """A Java that we fetched knows only the public roots, and not a company proxy's own."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, pkcs12

    if not (bundle := ssl.get_default_verify_paths().cafile):
        return []
    roots: list[pkcs12.PKCS12Certificate] = []
    with warnings.catch_warnings(action="ignore"):  # A few old roots break today's rules.
        for der in ssl.create_default_context(cafile=bundle).get_ca_certs(binary_form=True):
            with suppress(ValueError):
                root = x509.load_der_x509_certificate(der)
                roots.append(pkcs12.PKCS12Certificate(root, b"%d" % len(roots)))
    if not roots:
        return []
    store.write_bytes(pkcs12.serialize_java_truststore(roots, BestAvailableEncryption(b"public")))
    return [f"-Djavax.net.ssl.trustStore={store}", "-Djavax.net.ssl.trustStorePassword=public"]
