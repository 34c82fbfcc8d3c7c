"""What the search for a fix gives back."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Fix:
    """An edit that has been tried and works. `diff` is a unified diff, without context lines."""

    summary: str
    diff: str
