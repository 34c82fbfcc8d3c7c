"""A live plot of changes on their way from A to B, and what their journey has cost."""

import io
import time
from collections.abc import Sequence
from contextlib import closing
from itertools import accumulate
from typing import TYPE_CHECKING

from IPython.display import DisplayHandle, Image
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from listenerlab.lessons.commit_order import Witness, Write

if TYPE_CHECKING:
    from listenerlab import Stack

_ALT = "Two plots against time: the changes committed in A and applied in B, and their lag."


def follow(stack: "Stack", database: str, command: str, timeout: float = 200) -> dict[str, float]:
    """Run `command` at db-a, and redraw one figure until B's `database` has all its changes."""
    with closing(Witness(stack, database)) as witness:
        shown = DisplayHandle()  # type: ignore[no-untyped-call]
        shown.display(_frame(database, [], [], 1))  # type: ignore[no-untyped-call]
        started, job = time.monotonic(), stack.spawn("db-a", command, timeout=timeout)

        def has_arrived() -> bool:
            was_running = job.running
            writes, commits = witness.writes(), witness.commit_times()
            frame = _frame(database, commits, writes, time.monotonic() - started)
            shown.update(frame)  # type: ignore[no-untyped-call]
            if not was_running and sum(write.changes for write in writes) >= len(commits):
                return True
            time.sleep(0.5)  # Drawing takes the cores that are being measured.
            return False

        try:
            stack.wait_until("B to catch up with A", has_arrived, timeout)
        finally:
            result = job.stop()
        result.check()
        return _costs(witness)


def _costs(witness: Witness) -> dict[str, float]:
    found, writes = witness.compare(), witness.writes()
    first = min((write.oldest for write in writes), default=0)
    at_once = (sum(w.begun <= each.begun < w.ended for w in writes) for each in writes)
    return {
        "changes": found.changes,
        "lost": found.lost,
        "doubled": found.doubled,
        "out of order within a key": found.out_of_key_order,
        "out of commit order": found.out_of_commit_order,
        "workers that wrote": len({write.sender for write in writes}),
        "tasks that wrote": len(writes),
        "most changes in one task": max((write.changes for write in writes), default=0),
        "most tasks writing at once": max(at_once, default=0),
        "longest lag, in seconds": round(max((write.lag for write in writes), default=0), 1),
        "seconds in all": round(max((write.ended - first for write in writes), default=0), 1),
    }


def _frame(database: str, commits: Sequence[float], writes: Sequence[Write], now: float) -> Image:
    """Every time is a database's own commit timestamp, counted from A's first."""
    figure = Figure(figsize=(7, 4), layout="constrained")
    counts, lag = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    first = min(commits, default=0)
    in_a = [(at - first, 1) for at in commits]
    in_b = [(write.ended - first, write.changes) for write in writes]
    for name, steps, style in (("committed in A", in_a, "-"), ("applied in B", in_b, "--")):
        seconds = [0, *(at for at, _ in steps)]
        totals = [0, *accumulate(count for _, count in steps)]
        label = f"{name}: {totals[-1]:,}"
        counts.step([*seconds, now], [*totals, totals[-1]], style, where="post", label=label)
    counts.set(ylabel="changes", title=f"From db-a to the database {database} in db-b")
    counts.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    counts.legend(loc="best")
    lag.plot([at for at, _ in in_b], [write.lag for write in writes], "o", color="firebrick")
    longest = max((write.lag for write in writes), default=1)
    lag.set(xlabel="seconds since A's first commit", ylabel="lag, in seconds")
    lag.set_ylim(0, 1.2 * longest)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return Image(picture.getvalue(), alt=_ALT)  # type: ignore[no-untyped-call]
