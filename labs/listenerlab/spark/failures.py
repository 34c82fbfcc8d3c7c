"""Spark's errors, cut down to the line that matters, with a next step and with no secrets."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from py4j.protocol import Py4JError
from pyspark.errors import AnalysisException, PySparkException

from listenerlab.errors import BadInput, DiskFull, LabError, WrongPassword, full_disk

_EXCEPTION = re.compile(r"(?:^|: )(?:[a-z][\w$]*\.)+(\w*(?:Exception|Error)\b.*)", re.M)
_EXECUTOR = re.compile(r"Lost task .*?\((\S+) executor (?!driver)\w+\)")
_SECRET_KEY = re.compile(r"password|secret|jaas|key\.pem$|keystore\.key$|user\.info$")
_RESUME = "The next run carries on from the last finished batch."
# The first pattern that is found anywhere in the error picks the remedy.
_REMEDIES = {
    r"data may have been|OffsetOutOfRange|KAFKA_DATA_LOSS": (
        "Kafka no longer has records that the checkpoint has yet to read; retention may have "
        "removed them. To go on without them, give a new output folder."
    ),
    r"OutOfMemoryError": f"Lower the batch size, or give Spark more memory. {_RESUME}",
    r"Failed to load SSL keystore": (
        "Check the store's path and passwords. A JKS file must be at that path on every machine."
    ),
    r"AuthorizationException": "Allow this user to describe and read the topic.",
}
# How a full disk shows when a library cannot be unpacked, or a log, a folder or a journal made.
_VAGUE = re.compile(
    "UnsatisfiedLinkError|did not start|Failed to create|[Mm]kdirs?|No usable temporary"
    "|disk I/O error|unable to open database"
)
_NEARLY_FULL = 2**20


def root_cause(message: str) -> str:
    """The innermost exception in a Java stack trace, without its package."""
    found = _EXCEPTION.findall(message) or message.strip().splitlines()[:1] or ["no reason given"]
    while inner := _EXCEPTION.findall(found[-1]):
        found = inner
    return str(found[-1])


def no_room(said: str, places: Sequence[Path], then: str) -> DiskFull | None:
    """The error to raise if a write to one of `places` failed, as `said`, for lack of room."""
    full = [place for place in places if _is_full(place)]
    telling = [line for line in said.splitlines() if _says_full(line)]
    if not (telling or (full and _VAGUE.search(said))):
        return None
    cause = root_cause(telling[-1] if telling else said)
    if executor := _EXECUTOR.search(said):
        return DiskFull(
            f"A disk is full for the executor on {executor[1]}: {cause}",
            f"Make room there, in the output folder and in Spark's own. {then}",
        )
    # What failed to be written may be gone again, so the disk need not be full any more.
    where = " or ".join(map(str, full or places))
    elsewhere = " (TMPDIR moves Spark's temporary files)" if temporary() in (full or places) else ""
    return DiskFull(
        f"A disk is full: {cause}",
        f"Make room for {where}{elsewhere}. `df -h` and `df -i` show what is left. {then}",
    )


def _says_full(line: str) -> bool:
    # Only the end of a line is searched, since one of a query's plan can be enormous.
    return bool(full_disk(line[-300:])) or "database or disk is full" in line


def temporary() -> Path:
    try:
        return Path(tempfile.gettempdir())
    except OSError:  # It finds none if it cannot write a few bytes anywhere.
        return Path(os.environ.get("TMPDIR", "/tmp"))


def _is_full(place: Path) -> bool:
    try:
        disk = os.statvfs(next(x for x in (place, *place.absolute().parents) if x.exists()))
    except OSError:
        return False
    return disk.f_bavail * disk.f_frsize < _NEARLY_FULL or disk.f_favail == 0 < disk.f_files


def explain(message: str) -> LabError:
    """What to tell the reader about a query that failed with `message`."""
    cause, executor = root_cause(message), _EXECUTOR.search(message)
    where = f"An executor on {executor[1]}" if executor else "Spark"
    remedy = next((text for sign, text in _REMEDIES.items() if re.search(sign, message)), _RESUME)
    if remedy == _RESUME and re.search("TimeoutException|No resolvable bootstrap", cause):
        remedy = f"Check the cluster with `listenerlab doctor`. {_RESUME}"
        if executor:
            remedy = (
                "The driver reached Kafka, but each executor makes connections of its own. Run "
                f"`listenerlab doctor` on that machine, with the same address. {_RESUME}"
            )
    return LabError(f"{where} failed: {cause}", remedy)


@contextmanager
def translated(settings: Mapping[str, str], out: str | Path | None = None) -> Iterator[None]:
    """Let only LabErrors out, and none that repeats a secret from `settings`.

    `out` is the output folder, which is named if its disk is full.
    """
    try:
        yield
    except (LabError, PySparkException, Py4JError, EOFError, OSError) as error:
        failure = _for_the_reader(error, out)
        kinds = (WrongPassword, BadInput, DiskFull, LabError)
        kind = next(x for x in kinds if isinstance(failure, x))
        raise kind(_without_secrets(failure.cause, settings), failure.remedy) from None


def _for_the_reader(error: Exception, out: str | Path | None) -> LabError:
    if isinstance(error, DiskFull):
        return error
    said = error.cause if isinstance(error, LabError) else str(error)
    places = [Path(out or "the output folder").expanduser(), temporary()]
    # Spark's message may say only that a write failed. Java's trace has the reason.
    if full := no_room(f"{said}\n{getattr(error, '_stackTrace', None) or ''}", places, _RESUME):
        return full
    if isinstance(error, LabError):
        return error
    if isinstance(error, AnalysisException):
        return BadInput(
            f"Spark cannot use these columns: {str(error).strip().splitlines()[0]}",
            "Check the types in the schema and in the lookup table. For text, write STRING.",
        )
    if isinstance(error, PySparkException | Py4JError):
        return explain(said)
    if isinstance(error, ConnectionError | EOFError):
        return LabError("Spark's Java process has ended, perhaps for lack of memory.", _RESUME)
    return LabError(f"Cannot write the output: {error}", f"Correct that. {_RESUME}")


def _without_secrets(text: str, settings: Mapping[str, str]) -> str:
    if re.search("JAAS config|not specified for key|Invalid login module", text):
        # Java quotes the word at which it stumbled, which may be half of a password.
        return "Java cannot parse sasl.jaas.config. Check its quotes and its final semicolon."
    secrets = [str(value) for key, value in settings.items() if _SECRET_KEY.search(key)]
    for value in tuple(secrets):
        secrets += re.findall(r"""(?i)(?:password|secret)\s*=\s*["']?([^"';]+)""", value)
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "[hidden]", text)
    return text
