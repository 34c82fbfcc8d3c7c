"""The texts in the playground's two boxes, as the files that they stand for."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from listenerlab.deployment import Deployment
from listenerlab.errors import BadInput
from listenerlab.fixes.fix import Fix, Hunk
from listenerlab.readers.files import read_text
from listenerlab.readers.formats import recognise
from listenerlab.views.site.answer import FILE

MOST_CHARACTERS = 200_000
_DOTENV = ".env"
_NEED_A_SHELL_PARSER = ("script", "github", "gitlab")  # which is compiled code


class Pasted(NamedTuple):
    """`note` says what became of the variables, if that is not plain."""

    deployment: Deployment
    text: str
    env: str
    note: str = ""

    def lines(self, file: str) -> list[str]:
        """As the reader typed them. Every file but the editor's own is the box of variables."""
        return (self.text if file == FILE else self.env).split("\n")

    def hunks(self, fix: Fix) -> list[Hunk]:
        """In the reader's own characters. Kafka reads a properties file as ISO-8859-1."""
        if self.deployment.inputs.format != "properties":
            return list(fix.hunks)

        def typed(lines: Sequence[str]) -> tuple[str, ...]:
            return tuple(line.encode("iso-8859-1").decode(errors="replace") for line in lines)

        return [hunk._replace(old=typed(hunk.old), new=typed(hunk.new)) for hunk in fix.hunks]

    def fixed(self, fix: Fix) -> dict[str, str]:
        """The new text of both boxes."""
        text, env = self.text.split("\n"), self.env.split("\n")
        for file, start, old, new in sorted(self.hunks(fix), key=lambda hunk: -hunk.start):
            (text if file == FILE else env)[start : start + len(old)] = new
        return {"text": "\n".join(text), "env": "\n".join(env)}


def read(text: str, env: str = "", **options: Any) -> Pasted:
    """`options` are those of `read_text`."""
    if not text.strip():
        raise BadInput("There is no file yet.", "Paste one above, or start from an example.")
    if len(text) + len(env) > MOST_CHARACTERS:
        raise BadInput(
            f"The playground takes up to {MOST_CHARACTERS:,} characters.",
            "Leave out what has nothing to do with Kafka, or run `listenerlab check`.",
        )
    text, env = (each.replace("\r\n", "\n").replace("\r", "\n") for each in (text, env))
    kind = recognise(text, FILE)
    if kind != "kubernetes":  # They may be left over from another file.
        options |= {"port_forwards": (), "namespace": None}
    if kind in _NEED_A_SHELL_PARSER:
        raise BadInput(
            "The playground cannot read scripts or CI files.",
            "Save the file, and run `listenerlab check` on it.",
        )
    deployment = read_text(text, FILE, files={_DOTENV: env}, **options)
    pasted = Pasted(deployment, text, env)
    if deployment.inputs.format == "properties" and env.strip():
        return pasted._replace(note="Variables is not used: Kafka fills none into its own file.")
    if kind == "kubernetes" and env.strip():
        return pasted._replace(note="Variables is not used: kubectl fills none into a manifest.")
    wanted = sorted(_unread_env_files(deployment))
    if not wanted:
        return pasted
    if len(wanted) == 1 and not env.strip():
        return pasted._replace(note=f"Paste {wanted[0]} into Variables, below the file.")
    with suppress(ValueError):  # One box cannot stand for several files.
        (name,) = wanted
        again = read_text(text, FILE, files={_DOTENV: env, name: env}, **options)
        if not _unread_env_files(again):
            return Pasted(again, text, env, f"Variables stands for {name}, and for {_DOTENV}.")
    note = "The brokers need several env files. Paste the output of `docker compose config`."
    return pasted._replace(note=note)


def _unread_env_files(deployment: Deployment) -> set[str]:
    running = (each for each in deployment.services.values() if each.broker and each.active)
    return {name for each in running for name in each.unread_env_files}
