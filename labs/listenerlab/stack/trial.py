"""Whether an engine's containers can reach each other, and be reached from here.

An engine can answer every request and still do neither. A chapter would then fail in a way that
looks just like the faults that it teaches, so set-up finds out first.
"""

import secrets
import socket
import time
from contextlib import ExitStack, suppress

from docker.models.containers import Container
from docker.models.images import Image

from listenerlab.errors import LabError
from listenerlab.stack import cleanup, containers, ports
from listenerlab.stack.engine import TRIAL, Engine, translated

_PORT = 7000
# Debian's smallest image has no nc, but it does have Perl. It ends by itself if we are killed.
_SERVER = f"""use IO::Socket::INET; alarm 60; $SIG{{ALRM}} = sub {{ exit }};
$s = IO::Socket::INET->new(LocalPort => {_PORT}, Listen => 5) or die $!;
while ($c = $s->accept) {{ print $c "hello\\n"; close $c }}"""
_CLIENT = f"until read -r < /dev/tcp/$0/{_PORT}; do sleep 0.1; done 2>/dev/null"
_IS_DEBIAN_12 = "grep -q ^VERSION_CODENAME=bookworm /etc/os-release"


def check(engine: Engine, image: Image) -> None:
    """Try it with two containers of `image`, unless this engine has passed already."""
    if engine.is_private or engine.learnt.get("passed its trial"):
        return
    name = f"listenerlab-trial-{secrets.token_hex(4)}"
    with translated(), ExitStack() as made:
        network = engine.client.networks.create(name, labels={TRIAL: ""})
        made.callback(network.remove)

        def start(command: list[str], **published: tuple[str, int]) -> Container:
            container = engine.client.containers.create(
                image,
                entrypoint=command,
                network=name,
                ports=published,
                labels={TRIAL: ""},
                use_config_proxy=False,
            )
            made.callback(cleanup.remove_container, container)
            container.start()
            container.reload()
            return container

        client = start(["sleep", "60"])
        if client.exec_run(["sh", "-c", _IS_DEBIAN_12]).exit_code:
            raise LabError(
                f"The base image {', '.join(image.tags)} is not Debian 12.",
                "LISTENERLAB_BASE_IMAGE must name a copy of debian:bookworm-slim.",
            )
        server = start(["perl", "-e", _SERVER], **{f"{_PORT}/tcp": ("127.0.0.1", _free_port())})
        address = server.attrs["NetworkSettings"]["Networks"][name]["IPAddress"]
        if client.exec_run(["timeout", "4", "bash", "-c", _CLIENT, address]).exit_code:
            raise LabError(
                "Two containers on one Docker network cannot reach each other, so no lab can work.",
                "A firewall on the Docker host drops what passes between them. In Codespaces and "
                "other dev containers, the cause is a FORWARD policy of DROP in the legacy tables: "
                "`sudo iptables-legacy -S FORWARD` shows it, and `sudo iptables-legacy -A FORWARD "
                "-i br-+ -o br-+ -j ACCEPT` lets Docker's networks through.",
            )
        if not _greets(containers.published(server)[0][1]):
            raise LabError(
                "Docker's published ports do not answer on 127.0.0.1 here, so no lab can work.",
                "The engine is on another machine, or outside the container that you are in. Run "
                "the book where the engine runs. A dev container needs an engine inside it, as the "
                "one in .devcontainer/ has.",
            )
    engine.learnt["passed its trial"] = True


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return int(holder.getsockname()[1])


def _greets(port: int) -> bool:
    deadline = time.monotonic() + ports.LAG
    while time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), 2) as connection:
            if connection.recv(5) == b"hello":
                return True
        time.sleep(0.1)
    return False
