"""Finds the shell lines with which a pod works out its own id and addresses, and follows them."""

import re
from collections.abc import Mapping

from listenerlab.catalogue import manifests, unknowns
from listenerlab.kafka.broker import Setting
from listenerlab.networks.cluster import Pod
from listenerlab.readers.container import Container, Mounted, Word
from listenerlab.readers.decoding import Decode, as_script
from listenerlab.readers.kubernetes.expansion import Expander, TooHard
from listenerlab.readers.kubernetes.interpreter import Shell
from listenerlab.readers.kubernetes.script_files import ScriptFiles
from listenerlab.readers.kubernetes.workloads import hostname_of
from listenerlab.trace import Origin
from listenerlab.trace.unknown import address_of, node_of

_SHELL = re.compile(r"(\S*/)?(ba|a|da|z)?sh")
_OF_A_BROKER = re.compile(r"(server|kafka|broker|controller)\.properties$")
_IMAGE_SCRIPT = re.compile(r"/docker/(run|configure)\b|/(run|entrypoint|start-kafka)\.sh")
_HARMLESS = re.compile(r"|(mkdir|chmod|chown|ls|cat|\S*kafka-storage\S*) [^>|]*")


def after_script(
    container: Container, pod: Pod, hostname: str, texts: Mapping[str, str]
) -> Container:
    """The container with the variables that its script exports, and the rest of the script."""
    script = _script_of(container)
    if not script:
        return container
    own = {
        "": hostname,
        "-s": hostname,
        "-i": (node_of if pod.host_network else address_of)(pod.name),
    }
    if not pod.host_network:
        own |= {"-f": pod.full_name, "--fqdn": pod.full_name, "-d": pod.full_name.partition(".")[2]}
    given = {name: each.value for name, each in container.environment.items()}
    expander = Expander({"HOSTNAME": hostname, **given}, own)
    files = ScriptFiles(
        expander, lambda path: getattr(container.mounted(path, as_script), "text", None)
    )
    expander.read = files.read
    shell = Shell(expander, set(given), files)
    try:
        shell.run(script.text)
        # What an image's own script makes of such a file is not known.
        if any(map(_OF_A_BROKER.search, files.written)) and _IMAGE_SCRIPT.search(script.text):
            raise TooHard
    except TooHard:
        doubt = unknowns.COMMAND_EDITS.format().at(script.origin)
        return container._replace(unread=(*container.unread, doubt))
    variables = shell.words.variables
    environment = {name: each for name, each in container.environment.items() if name in variables}
    for name in (each for each in shell.assigned if each in shell.exported and each in variables):
        environment[name] = Setting(variables[name], _line_of(name, script.origin, texts))
    words = ("sh", "-c", "\n".join(shell.rest))
    followed = container._replace(environment=environment, words=words, command_at=script.origin)
    return with_files(followed, files.written)


def left_by(init: Container, path: str, pod: Pod, texts: Mapping[str, str]) -> str | None:
    """The file that an init container writes, if we can follow all that it does."""
    followed = after_script(init, pod, hostname_of(pod), texts) if init.words else init
    if followed.mounted is init.mounted or followed.unread:
        return None
    file = followed.mounted(path, as_script)
    is_all = all(map(_HARMLESS.fullmatch, followed.words[-1].split("\n")))
    return file.text if file and is_all else None


def with_files(container: Container, written: Mapping[str, str | None]) -> Container:
    """The container once a script has written these. None is a text that is not known."""

    def mounted(path: str, decode: Decode) -> Mounted | None:
        if path not in written:
            return container.mounted(path, decode)
        return Mounted(manifests.WRITTEN_BY_SCRIPT.format(path=path), written[path])

    return container._replace(mounted=mounted) if written else container


def _script_of(container: Container) -> Word | None:
    """What follows `sh -c`, or else the script in a ConfigMap that the command names."""
    words, at = container.words, container.command_at
    if _SHELL.fullmatch(words[0]):
        options = [each for each in words[1:] if each.startswith("-")]
        words = tuple(each for each in words[1:] if each not in (*options, "pipefail"))
        if words and any("c" in each for each in options) and len(words[0].split()) > 1:
            return Word(words[0], at)
    file = container.mounted(words[0], as_script) if len(words) == 1 and "/" in words[0] else None
    if not (file and file.text):
        return None
    last = file.offset + file.text.count("\n")
    return Word(
        file.text, Origin(file.name, file.offset + 1, "command", 0, max(last, file.offset + 1))
    )


def _line_of(name: str, script: Origin, texts: Mapping[str, str]) -> Origin:
    """The last assignment to a variable, in the lines of the file that hold the script."""
    lines = texts[script.file].split("\n", script.last_line)[script.line - 1 : script.last_line]
    pattern = re.compile(rf"""(?<![\w$]){name}\+?=(?:\\?"[^"]*"|'[^']*'|\$\(.*?\)|[^\s;&])*""")
    for number, line in reversed(list(enumerate(lines, script.line))):
        if not line.lstrip().startswith("#") and (match := pattern.search(line)):
            whole = match[0].count('"') % 2 == 0 and not match[0].endswith("\\")
            end = (number, match.end()) if whole else (script.last_line, script.end_column)
            return Origin(script.file, number, name, match.start(), *end)
    return script._replace(name=name)
