"""The user's `kubectl`. It knows their clusters and logins, so we need no client library."""

import re
import shlex
import shutil
import subprocess

from listenerlab.catalogue.text import quoted
from listenerlab.errors import BadInput
from listenerlab.probe.relay.running import complaint

# Long enough for a cloud's login plugin to fetch a token.
PATIENCE = 20.0
_UNREACHABLE = re.compile(r"Unable to connect|connection to the server|dial tcp|deadline exceeded")
_FORBIDDEN = re.compile(r'cannot (\w+) resource "([\w/]+)"')
_LOGGED_OUT = re.compile(r"must be logged in|Unauthorized|provide credentials|getting credentials")


class Refused(BadInput):
    """kubectl failed for a reason that only the caller can explain. `said` is its own words."""

    def __init__(self, cause: str, remedy: str, said: str) -> None:
        super().__init__(cause, remedy)
        self.said = said


class Kubectl:
    """Keeps to the context that was current at first, even if another shell switches it."""

    def __init__(self, namespace: str) -> None:
        program = shutil.which("kubectl")
        if not program:
            raise BadInput(
                "--from pod: needs the kubectl command, and it is not on PATH.",
                "Install kubectl, or run doctor on a machine from which you manage the cluster.",
            )
        self.namespace, self.context = namespace, _current_context(program)
        self.command = [program, f"--context={self.context}", f"--namespace={namespace}"]

    def __call__(self, *arguments: str) -> bytes:
        done = self._run(*arguments)
        if done.returncode:
            raise self.failure(arguments[0], done.stderr)
        return done.stdout

    def require(self, verb: str, pod: str, subresource: str) -> None:
        done = self._run("auth", "can-i", verb, f"pods/{pod}", f"--subresource={subresource}")
        if done.stdout.startswith(b"no"):
            raise self._forbidden(verb, f"pods/{subresource}")
        if done.returncode:
            raise self.failure("auth", done.stderr)

    def spelt(self, *arguments: str) -> str:
        """A command for the user to type."""
        return shlex.join(["kubectl", "-n", self.namespace, *arguments])

    def failure(self, verb: str, stderr: bytes) -> BadInput:
        # kubectl's log lines repeat what its last words say.
        stderr = re.sub(rb"(?m)^[EWI]\d{4} .*", b"", stderr)
        whole, said, context = stderr.decode(errors="replace"), complaint(stderr), self._named
        if forbidden := _FORBIDDEN.search(whole):
            return self._forbidden(*forbidden.groups())
        if _LOGGED_OUT.search(whole):
            return BadInput(
                f"kubectl is not logged in to the context {context}: {said}",
                "Log in to the cluster again, so that `kubectl get pods` works.",
            )
        if _UNREACHABLE.search(whole) and "from server" not in whole:
            return self._unreachable(said)
        return Refused(
            f"`kubectl {verb}` failed in the context {context}: {said or 'no answer'}",
            f"Check that `kubectl {verb}` works on this pod, then run doctor again.",
            whole,
        )

    @property
    def _named(self) -> str:
        return quoted(self.context)

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        try:
            return _run([*self.command, *arguments])
        except subprocess.TimeoutExpired:
            raise self._unreachable(f"no answer within {PATIENCE:g} s.") from None

    def _unreachable(self, said: str) -> BadInput:
        return BadInput(
            f"kubectl cannot reach the API server of the context {self._named}: {said}",
            "Check that the cluster is up, and your VPN and login if it needs them, with `kubectl "
            "cluster-info`. To choose another cluster, run `kubectl config use-context NAME`.",
        )

    def _forbidden(self, verb: str, resource: str) -> BadInput:
        instead = ", or name a pod that has python3" if "ephemeral" in resource else ""
        return BadInput(
            f"The user of the context {self._named} may not {verb} {resource} in the namespace "
            f"{self.namespace}.",
            f"Ask the cluster's administrator for a Role with the verb {verb} on the resource "
            f"{resource}{instead}. `{self.spelt('auth', 'can-i', '--list')}` lists your rights.",
        )


def _run(command: list[str]) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE)


def _current_context(program: str) -> str:
    try:
        done = _run([program, "config", "current-context"])
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BadInput(
            f"{program} does not run: {error}", "Check that `kubectl version --client` works."
        ) from None
    if done.returncode:
        raise BadInput(
            f"kubectl has no current context, so no cluster is chosen: {complaint(done.stderr)}",
            "Choose one with `kubectl config use-context NAME`, or set KUBECONFIG to the "
            "cluster's file. `kubectl config get-contexts` lists the names.",
        )
    return done.stdout.decode(errors="replace").strip()
