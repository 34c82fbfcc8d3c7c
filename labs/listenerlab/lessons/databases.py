"""The files and the two databases of compose/two-databases.yaml."""

import json
from typing import TYPE_CHECKING, Any

from listenerlab.stack.paths import COMPOSE
from listenerlab.views.notebook import Code

if TYPE_CHECKING:
    from listenerlab import Stack

FILES = COMPOSE / "databases"
TLS = {"security.protocol": "SSL", "ssl.ca.location": "/trust/ca.pem"}


def copy(stack: "Stack", name: str, place: str) -> Code:
    """Put a file of compose/databases/ in the root folder at `place`, and show it."""
    text = (FILES / name).read_text(encoding="utf-8")
    stack.write(place, f"/{name}", text)
    return Code(text, name.rpartition(".")[2], name)


def rows(stack: "Stack", place: str, query: str, database: str = "postgres") -> list[Any]:
    """The answer to a SELECT, as a dictionary for each row. Cast a decimal to text to keep it."""
    as_json = f"SELECT coalesce(json_agg(answer), '[]') FROM ({query}) AS answer"
    said = stack.run(place, ["psql", "-XAt", database, "-c", as_json], timeout=120).check()
    return list(json.loads(said.stdout))


def value(stack: "Stack", place: str, query: str, database: str = "postgres") -> Any:
    """The first column of the first row, or None if there is no row."""
    found = rows(stack, place, query, database)
    return next(iter(found[0].values())) if found else None


def wait_for_row(stack: "Stack", database: str, where: str, timeout: float = 180) -> None:
    """Return once B's copy in `database` has a payment that meets the SQL condition."""
    query = f"SELECT true FROM payments WHERE {where} LIMIT 1"
    stack.wait_until(f"{where} in B", lambda: value(stack, "db-b", query, database), timeout)
