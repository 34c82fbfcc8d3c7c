"""A GitHub workflow. Each job has a machine and a network of its own, which its services join."""

import re
from collections.abc import Iterator, Mapping

from listenerlab.catalogue import assumptions
from listenerlab.readers import docker_run, jobs, script
from listenerlab.readers.container import Word, split_words
from listenerlab.readers.draft import Draft, document
from listenerlab.readers.shell import EXPORT
from listenerlab.readers.sources import Sources
from listenerlab.readers.yaml_tree import Tree, parse_yaml
from listenerlab.trace.unknown import computed

NETWORK = "github"
_EXPRESSION = re.compile(r"\$\{\{(.{0,500}?)\}\}")
_PLACEHOLDER = re.compile(r"@@([0-9]+)_*@")


def translate(name: str, sources: Sources) -> Iterator[tuple[str, Tree]]:
    """Each job that starts any container."""
    for workflow in parse_yaml(sources.texts[name], name)[:1]:
        for key, tree in workflow.get("jobs").mapping.items():
            scripts = (str(step.get("run").value) for step in _steps(tree))
            if tree.get("services").value or any("docker" in each for each in scripts):
                yield key, _Job(workflow, key, tree, sources).document()


def _steps(job: Tree) -> list[Tree]:
    return [each for each in job.get("steps").items if isinstance(each.value, dict)]


class _Job:
    def __init__(self, workflow: Tree, key: str, tree: Tree, sources: Sources) -> None:
        self.key, self.tree, self.sources = key, tree, sources
        self.matrix = _first_combination(tree.get("strategy").get("matrix"))
        self.known = {"github.workspace": "../..", "job.container.network": NETWORK, **self.matrix}
        self.variables: dict[str, Word] = {}
        for owner in (workflow, tree):
            self.variables |= self._variables(owner)
            self.known |= {f"env.{name}": word.text for name, word in self.variables.items()}

    def document(self) -> Tree:
        found = script.Containers(self.sources.notes)
        services = self.tree.get("services")
        for key, tree in services.value.items() if isinstance(services.value, dict) else ():
            name = f"{key}-service" if key == self.key else key
            if (draft := self._container(name, tree, key)).text("image"):
                found.drafts[name] = draft
                self._note_ports(key, draft)
        scripts = "\n".join(str(step.get("run").value) for step in _steps(self.tree))
        job = script.job(self.key, self.tree.origin, found.outside, scripts)
        if (container := self.tree.get("container")).value:
            inner = self._container(self.key, container, "")
            job.networks, job.environment = inner.networks, inner.environment
            job.add("extra_hosts", *inner.lists.get("extra_hosts", ()))
        else:
            job.set("network_mode", "host")
        job.environment |= self.variables
        for number, step in enumerate(_steps(self.tree), 1):
            self._step(step, f"{self.key}-step-{number}", found)
        job.add("depends_on", *(Word(name, job.origin) for name in found.drafts))
        return document([*found.drafts.values(), job], found.networks, self.tree.origin)

    def _container(self, name: str, tree: Tree, alias: str) -> Draft:
        draft = Draft(
            name, tree.origin, networks={NETWORK: {"aliases": [Word(alias, tree.origin)]}}
        )
        if not isinstance(tree.value, dict):
            draft.values["image"] = self._word(tree)
            return draft
        options, _ = docker_run.split(self._split(tree.get("options")))
        docker_run.apply(draft, options, {})
        draft.values["image"] = self._word(tree.get("image"))
        draft.environment |= {key: e for key, e in self._variables(tree).items() if e.text}
        for key in ("ports", "volumes"):
            draft.add(key, *map(self._word, tree.get(key).items))
        for key in ("entrypoint", "command"):
            if words := self._split(tree.get(key)):
                draft.lists[key] = words
        return draft

    def _note_ports(self, key: str, draft: Draft) -> None:
        for word in draft.lists.get("ports", ()):
            *_, outer, inner = "", *word.text.removesuffix("/tcp").split(":")
            self.known[f"job.services.{key}.ports.{inner}"] = outer or computed("docker-port")

    def _step(self, step: Tree, name: str, found: script.Containers) -> None:
        own = self._variables(step)
        if (image := self._word(step.get("uses"))).text.startswith("docker://"):
            draft = Draft(name, step.origin, environment=own, networks={NETWORK: {}})
            draft.values["image"] = image._replace(text=image.text.removeprefix("docker://"))
            draft.add("command", *self._split(step.get("with").get("args")))
            found.drafts[name] = draft
            return
        run = step.get("run")
        is_posix = str(step.get("shell").value or "bash").split(" ")[0] in ("bash", "sh")
        starts_one = "docker" in str(run.value)  # Its variables are then for that container.
        if not starts_one:
            found.outside += [word._replace(text=f"{k}={word.text}") for k, word in own.items()]
        if isinstance(run.value, str) and is_posix:
            variables = {key: word.text for key, word in (self.variables | own).items()}
            self._run(run, variables | {"GITHUB_WORKSPACE": "../.."}, found)

    def _run(self, run: Tree, variables: Mapping[str, str], found: script.Containers) -> None:
        values: list[str] = []

        def hidden(match: re.Match[str]) -> str:
            """No shell could parse an expression. This keeps the columns as they are."""
            values.append(self._evaluated(match))
            return f"@@{len(values) - 1}".ljust(len(match[0]) - 1, "_") + "@"

        def shown(text: str) -> str:
            return _PLACEHOLDER.sub(lambda match: "".join(values[int(match[1]) :][:1]), text)

        text = _EXPRESSION.sub(hidden, str(run.value))
        file = self.sources.texts[run.origin.file]
        for command in jobs.commands(text, run.origin, file, variables, str(run.value)):
            words = [each._replace(text=shown(each.text)) for each in command.words]
            if _for_later_steps(words, text):
                words[0] = words[0]._replace(text=EXPORT)
            found.follow(
                command._replace(words=words, assignments=[*map(shown, command.assignments)])
            )

    def _variables(self, owner: Tree) -> dict[str, Word]:
        written = owner.get("env").value
        return {k: self._word(e) for k, e in written.items()} if isinstance(written, dict) else {}

    def _word(self, tree: Tree) -> Word:
        text = tree.value if isinstance(tree.value, str) else ""
        return Word(_EXPRESSION.sub(self._evaluated, text), tree.origin)

    def _split(self, tree: Tree) -> list[Word]:
        word = self._word(tree)
        return [word._replace(text=each) for each in split_words(word.text)]

    def _evaluated(self, match: re.Match[str]) -> str:
        path = re.sub(r"""\[["']?([\w-]+)["']?\]""", r".\1", match[1].strip())
        if re.fullmatch(r"job\.services\.[\w-]+\.network", path):
            return NETWORK
        if path in self.matrix:
            self.sources.notes.append(assumptions.FIRST_OF_MATRIX)
        return self.known.get(
            path, computed("".join(re.findall(r"[\w.-]+", path)[:1]) or "expression")
        )


def _for_later_steps(words: list[Word], script: str) -> bool:
    """Whether this is `echo NAME=VALUE >> $GITHUB_ENV`."""
    name = re.match(r"\w+=", words[1].text) if words[0].text == "echo" and words[1:] else None
    return bool(name and re.search(rf"\b{name[0]}.*>>.*GITHUB_ENV", script))


def _first_combination(matrix: Tree) -> dict[str, str]:
    if not isinstance(matrix.value, dict):
        return {}
    firsts = {
        k: e.value[0] for k, e in matrix.value.items() if isinstance(e.value, list) and e.value
    }
    included = firsts.pop("include", matrix._replace(value={})).value
    firsts = (included if isinstance(included, dict) else {}) | firsts
    found: dict[str, str] = {}
    for key, tree in firsts.items():
        inner = tree.value if isinstance(tree.value, dict) else {"": tree}
        found |= {
            f"matrix.{key}.{k}".rstrip("."): e.value
            for k, e in inner.items()
            if isinstance(e.value, str)
        }
    return found
