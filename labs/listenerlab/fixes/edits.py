"""Carries a Plan's changes out on copies of the files, in the style that each is written in."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from listenerlab.deployment import Deployment, Service
from listenerlab.fixes.changes import Add, Append, Change, Remove, Replace
from listenerlab.kafka.listener import names_in, split_entry
from listenerlab.trace import Origin

Edit = tuple[str, int, int, str]


class NotEditable(Exception):
    """The text is not in a shape that we can change."""


def edited(deployment: Deployment, changes: list[Change]) -> dict[str, str]:
    """All the files, after the changes."""
    kind = Editor
    if deployment.layout.cluster:
        from listenerlab.fixes.manifest_edits import ManifestEditor

        kind = ManifestEditor
    editor = kind(deployment)
    added: dict[str, list[Add]] = defaultdict(list)
    edits: list[Edit] = []
    for change in changes:
        if isinstance(change, Add):
            # Of two values for one new setting, the first is kept.
            if all(other.name != change.name for other in added[change.service]):
                added[change.service].append(change)
        else:
            edits += editor.edits(change)
    edits += [editor.add(deployment.services[name], adds) for name, adds in added.items()]
    texts = dict(deployment.inputs.texts)
    limits: dict[str, int] = {}
    # Brokers that share an anchor or a template ask for the same edit.
    for file, start, end, new in sorted(set(edits), reverse=True):
        if end > limits.get(file, end):
            raise NotEditable
        texts[file], limits[file] = texts[file][:start] + new + texts[file][end:], start
    return texts


class Editor:
    def __init__(self, deployment: Deployment) -> None:
        self.services = deployment.services
        self.texts = deployment.inputs.texts
        self.starts = {
            name: [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
            for name, text in self.texts.items()
        }

    def edits(self, change: Change) -> list[Edit]:
        match change:
            case Append():
                return [self.append(change)]
            case Remove():
                return [self.remove(change)]
            case Replace():
                return [self.replace(change)]
        raise NotEditable

    def _span(self, at: Origin) -> tuple[int, int]:
        starts = self.starts[at.file]
        if at.last_line >= len(starts):
            raise NotEditable
        end = (
            starts[at.last_line] - 1
            if at.end_column is None
            else starts[at.last_line - 1] + at.end_column
        )
        return starts[at.line - 1] + at.column, end

    def _lead(self, at: Origin) -> str:
        """What stands before an entry on its line."""
        return self.texts[at.file][self.starts[at.file][at.line - 1] : self._span(at)[0]]

    def replace(self, change: Replace) -> Edit:
        file, span = change.origin.file, self._span(change.origin)
        if change.origin.end_column is None and not file.endswith("properties"):
            # The entry runs to the end of its line, where a comment may mention the same address.
            comment = re.compile(r"[ \t]#.*\Z").search(self.texts[file], *span)
            span = (span[0], comment.start()) if comment else span
        places = [(file, span)]
        # A variable's value may be in .env, but one that others use too must still be an address.
        if "$" in self.texts[file][slice(*span)] and not re.search(r"//(0\.0\.0\.0)?:", change.new):
            places += [(n, (0, len(text))) for n, text in self.texts.items() if n.endswith(".env")]
        searches = [
            (place, _pattern(old, bool(new)), new)
            for place in places
            for old, new in _spellings(change.old, change.new)
        ]
        listener = split_entry(change.old)[0]
        if "," not in change.old and names_in(change.old) == [listener]:
            searches.append((places[0], rf"(?<![\w-]){listener}://[^,\s\"']+", change.new))
        # `nc HOST PORT`, and bash's /dev/tcp/HOST/PORT
        for joint in " /" if re.fullmatch(r"[\w.-]+:[0-9]+", change.old) else "":
            old, new = (each.replace(":", joint) for each in (change.old, change.new))
            searches.append((places[0], _pattern(old, True), new))
        for (name, (start, end)), pattern, new in searches:
            if matches := list(re.compile(pattern).finditer(self.texts[name], start, end)):
                return name, *matches[-1].span(), new
        raise NotEditable

    def remove(self, change: Remove) -> Edit:
        at = change.origin
        starts, text, (start, end) = self.starts[at.file], self.texts[at.file], self._span(at)
        first, last = starts[at.line - 1], starts[at.last_line - (at.end_column == 0)]
        alone = not self._lead(at).strip(" \t-")
        if alone and re.fullmatch(r"\s*(,|\\)?\s*(#.*)?\s*", text[end:last]):
            return at.file, first, last, ""
        if text.startswith("-", start):  # one of several options on a line of `docker run`
            return at.file, start, end + text.startswith(" ", end), ""
        raise NotEditable

    def add(self, service: Service, adds: list[Add]) -> Edit:
        """Before one of the service's other settings, and written like it."""
        broker, home = service.broker, service.origin
        settings = broker.settings if broker else service.environment
        origins = [each.origin for each in settings.values() if each.origin]
        kin = [at for at in origins if at.name.isupper() == adds[0].name.isupper()]
        if broker and not origins and broker.dialect == "apache":
            # One variable makes this image forget its default file, so all of it is written out.
            entries = {broker.spell(key): each.value for key, each in broker.settings.items()}
            adds = [
                Add(service.name, *pair)
                for pair in (entries | {a.name: a.value for a in adds}).items()
            ]
        if self._is_run(service) and adds[0].name.isupper():
            return self._options(
                service, [f"-e {shlex.quote(f'{a.name}={a.value}')}" for a in adds]
            )
        if not origins and adds[0].name.isupper():
            kin = [each.origin for each in service.environment.values() if each.origin]
        if not origins and not kin:
            field = {"github": "env", "gitlab": "variables"}.get(service.format, "environment")
            return self._new_field(service, field, [f'{a.name}: "{a.value}"' for a in adds])
        if not kin:
            raise NotEditable
        own = [at for at in kin if at.file == home.file and home.line <= at.line <= home.last_line]
        if not own and not broker:  # Its variables come from a file that others may share.
            raise NotEditable
        at = next((at for at in own or kin if "ADVERTISED" in at.name.upper()), (own or kin)[-1])
        start, end = self._span(at)
        style = re.match(
            rf"""(export )?(["']?){re.escape(at.name)}(["']?\s?[:= ] ?)(["']?)""",
            self.texts[at.file][start:end],
        )
        if not style:
            raise NotEditable
        export, opening, separator, quote = style.groups("")
        if (
            not quote
            and ":" in separator
            and at.end_column is not None
            and (self._lead(at).strip() or any(a.value == "yes" for a in adds))
        ):
            quote = '"'
        closing = quote or ("" if opening in separator else opening)
        return self._before(
            at, [f"{export}{opening}{a.name}{separator}{quote}{a.value}{closing}" for a in adds]
        )

    def append(self, change: Append) -> Edit:
        service, item = self.services[change.service], f'"{change.item}"'
        if self._is_run(service):
            flag = {"ports": "-p", "extra_hosts": "--add-host"}[change.field]
            return self._options(service, [f"{flag} {change.item}"])
        if change.field == "ports" and service.ports:
            return self._before(service.ports[0].origin, [item])
        return self._new_field(service, change.field, [f"- {item}"])

    def _is_run(self, service: Service) -> bool:
        """Whether `docker run` starts it, in a script or in a job's step."""
        at = service.origin
        if service.format == "compose" or not service.in_container or not at.last_line:
            return False
        return bool(
            re.match(r"[^:\n]*\s(run|create)\s", self.texts[at.file][slice(*self._span(at))])
        )

    def _options(self, service: Service, options: list[str]) -> Edit:
        """In front of the image, each on a line of its own if the image has one."""
        at = service.image.origin
        if not at or (at[:2] == service.origin[:2] and at.column == service.origin.column):
            raise NotEditable
        lead, start = self._lead(at), self._span(at)[0]
        joint = " " if lead.strip() else f" \\\n{lead}"
        return at.file, start, start, "".join(option + joint for option in options)

    def _before(self, at: Origin, entries: list[str]) -> Edit:
        lead, start = self._lead(at), self._span(at)[0]
        block = not lead.strip(" -\t") and not self.texts[at.file][
            : start - len(lead)
        ].rstrip().endswith((",", "{", "["))
        joint = f"\n{lead}" if block or at.end_column is None else ", "
        return at.file, start, start, "".join(entry + joint for entry in entries)

    def _new_field(self, service: Service, field: str, lines: list[str]) -> Edit:
        at = service.origin
        if at.line >= len(self.starts[at.file]):
            raise NotEditable
        start = self.starts[at.file][at.line]
        below = re.compile(r"(?m)^( +)[^\s#].*\n").search(self.texts[at.file] + "\n", start)
        if not below or len(below[1]) <= at.column:
            raise NotEditable
        indent, step = below[1], below[1][at.column :]
        block = f"{indent}{field}:\n" + "".join(f"{indent}{step}{line}\n" for line in lines)
        return at.file, below.start(), below.start(), block


def _pattern(old: str, replaced: bool) -> str:
    """Matches `old` as whole words, however it is folded. To drop it, a comma goes too."""
    body = r",\s*".join(map(re.escape, re.split(r",\s*", old)))
    whole = (r"(?<![\w.])" if old[0] not in ":$" else "") + body
    whole += r"(?![\w.])" if old[-1] not in ")}" else ""
    return whole if replaced else rf",\s*{whole}|{whole}\s*,\s*"


def _spellings(old: str, new: str) -> Iterator[tuple[str, str]]:
    """The whole entry, then the part that differs, in case the rest is a variable."""
    if not old:
        raise NotEditable
    yield old, new
    head, colon, port = old.rpartition(":")
    if colon and new.startswith(head + colon):
        yield colon + port, new[len(head) :]
    name, address = split_entry(old)
    if name and address and new.startswith(f"{name}://"):
        new_address = new.removeprefix(f"{name}://")
        yield address, new_address
        if new.endswith(colon + port) and (host := address.rpartition(":")[0]):
            yield host, new_address.rpartition(":")[0]
