"""Every place in a container's definition where a client may be set up."""

import re
from collections.abc import Iterator
from contextlib import suppress

from listenerlab.catalogue.problem import Problem
from listenerlab.deployment import Client, Need
from listenerlab.errors import BadInput
from listenerlab.readers import client_images, clients, commands
from listenerlab.readers.container import Container, Word
from listenerlab.readers.decoding import as_script
from listenerlab.readers.mentions import Entry, bootstrap_in, nested
from listenerlab.trace import Origin, Unknown

_TOOL_FLAGS = ("--bootstrap-server", "--broker-list", "--brokers", "-b")


def of_an_application(container: Container, is_proxy: bool) -> list[Client | Problem]:
    """Each client, or why it cannot be tried. A proxy's bare arguments are its routes."""
    commanded = _in_commands(container, bare_arguments=not is_proxy)
    return list(dict.fromkeys([*_in_variables(container), *commanded, *_in_scripts(container)]))


def of_a_broker(container: Container) -> tuple[Client, ...]:
    """A broker's container may run clients too. Its own settings hold addresses that are none."""
    found = dict.fromkeys(_in_commands(container, bare_arguments=False))
    own = (each for each in found if each.is_health_check or each.origin.name in _TOOL_FLAGS)
    return (*own, *_metrics_reporter(container))


def _in_variables(container: Container) -> Iterator[Client | Problem]:
    """A config that is written out in the file counts as a variable."""
    flat: list[Entry] = []
    found: list[Client | Problem] = []
    configs = ((each.origin.name, each) for each in container.configs)
    for name, (value, origin) in (*container.environment.items(), *configs):
        if not origin:
            continue
        entry = Entry(name, value, origin)
        if (inner := nested(entry)) is not None:
            found += clients.among(inner)
        elif re.search(r"[\s=]", value.strip()) and not bootstrap_in(value):  # such as JAVA_OPTS
            lines = re.sub(r"(?m)^[ \t]*#.*", "", value).replace("\n", " ")
            inside = commands.in_command(Word(lines, origin), container)
            found += (each._replace(origin=origin) for each in inside)
        else:
            flat.append(entry)
    usual = None if found else client_images.usual_protocol(container)
    for each in (*clients.among(flat, usual), *found):
        if isinstance(each, Client):
            each = each._replace(inherited=_is_inherited(each.origin, container))
            each = client_images.as_its_image_reads_it(each, container)
        yield each


def _is_inherited(origin: Origin, container: Container) -> bool:
    """From an env file or a Dockerfile, and not from the definition of this one service."""
    return origin.file != container.origin.file and not origin.file.endswith((".yml", ".yaml"))


def _in_commands(container: Container, bare_arguments: bool) -> Iterator[Client]:
    if container.words:
        # In kcat's own image, the command is only the arguments.
        program = (
            "kcat " if container.script.startswith("-") and "cat" in container.image.name else ""
        )
        command = Word(program + container.script, container.command_at)
        inherited = _is_inherited(command.origin, container)
        found = list(commands.in_command(command, container))
        if bare_arguments and not found:
            found += commands.as_arguments(command)
        yield from (each._replace(inherited=inherited) for each in found)
    for command in container.later:
        yield from commands.in_command(command, container)
    if container.health_check:
        yield from commands.in_health_check(container.health_check, container)


def _in_scripts(container: Container) -> Iterator[Client]:
    """In the shell scripts that its command names, where the input has them."""
    variables = {name: each.value for name, each in container.environment.items()}
    given = set(variables.values())
    for path in re.findall(r"(?<![\w./-])[\w./-]+\.sh\b", container.script[:50_000])[:20]:
        with suppress(BadInput):  # It is no script that we can follow.
            file = container.mounted(path, as_script)
            if not (file and file.text and re.search("(?i)kafka|kcat|rpk|broker", file.text)):
                continue
            if file.offset:  # A config in the Compose file is searched as a variable.
                continue
            from listenerlab.readers import shell  # Its parser is slow to load.

            for command in shell.commands(file.text, variables, shell.in_file(file.name)):
                for each in commands.in_command(command.line, container):
                    # A script's arguments are unknown, and its variables are clients already.
                    if each.bootstrap not in given and not Unknown.within(each.bootstrap):
                        yield each._replace(optional=not command.certain or container.is_built)


def _metrics_reporter(container: Container) -> Iterator[Client]:
    """Confluent's reporter is a producer inside the broker, which runs on if it fails."""
    for name, (value, origin) in container.environment.items():
        is_it = name.endswith("CONFLUENT_METRICS_REPORTER_BOOTSTRAP_SERVERS")
        if is_it and origin and container.value("KAFKA_METRIC_REPORTERS") and bootstrap_in(value):
            made = clients.client(value, None, origin)
            yield made._replace(optional=True, needs=Need.ONE_BROKER)
