"""A live plot of changes on their way from A to B, and what their journey has cost."""

import io
import time
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from IPython.display import DisplayHandle, Image
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from listenerlab.lessons.commit_order import Witness, Write

if TYPE_CHECKING:
    from listenerlab import Stack

# Seconds since the start, the changes that A has committed, and those that B has applied.
Sample = tuple[float, int, int]
_ALT = "Two plots against time: the changes committed in A and applied in B, and their lag."


def follow(stack: "Stack", database: str, command: str, timeout: float = 200) -> dict[str, float]:
    """Run `command` at db-a, and redraw one figure until B's `database` has all its changes."""
    with closing(Witness(stack, database)) as witness:
        samples: list[Sample] = [(0, 0, 0)]
        shown = DisplayHandle()  # type: ignore[no-untyped-call]
        shown.display(_frame(database, samples, []))  # type: ignore[no-untyped-call]
        started, job = time.monotonic(), stack.spawn("db-a", command, timeout=timeout)

        def has_arrived() -> bool:
            # Drawing takes the cores that are being measured, so there is one frame a second.
            time.sleep(max(0, started + samples[-1][0] + 1 - time.monotonic()))
            was_running = job.running
            in_a, in_b = witness.counts()
            samples.append((time.monotonic() - started, in_a, in_b))
            frame = _frame(database, samples, witness.writes())
            shown.update(frame)  # type: ignore[no-untyped-call]
            return not was_running and in_b >= in_a

        try:
            stack.wait_until("B to catch up with A", has_arrived, timeout)
        finally:
            result = job.stop()
        result.check()
        return _costs(witness)


def _costs(witness: Witness) -> dict[str, float]:
    found, writes = witness.compare(), witness.writes()
    at_once = (sum(w.begun <= each.begun < w.ended for w in writes) for each in writes)
    return {
        "changes": found.changes,
        "lost": found.lost,
        "doubled": found.doubled,
        "out of order within a key": found.out_of_key_order,
        "out of commit order": found.out_of_commit_order,
        "workers that wrote": len({write.sender for write in writes}),
        "most tasks writing at once": max(at_once, default=0),
        "longest lag, in seconds": round(max((write.lag for write in writes), default=0), 1),
        "seconds in all": round(writes[-1].ended - _first(writes), 1) if writes else 0,
    }


def _first(writes: Sequence[Write]) -> float:
    return min((write.oldest for write in writes), default=0)


def _frame(database: str, samples: Sequence[Sample], writes: Sequence[Write]) -> Image:
    figure = Figure(figsize=(7, 4), layout="constrained")
    counts, lag = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    seconds, in_a, in_b = zip(*samples, strict=True)
    counts.step(seconds, in_a, where="post", label=f"committed in A: {in_a[-1]:,}")
    counts.step(seconds, in_b, "--", where="post", label=f"applied in B: {in_b[-1]:,}")
    counts.set(ylabel="changes", title=f"From db-a to the database {database} in db-b")
    counts.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    counts.legend(loc="best")
    # Counted from A's first commit, so that only the databases' clock is used.
    first = _first(writes)
    lag.plot([w.ended - first for w in writes], [w.lag for w in writes], "o", color="firebrick")
    longest = max((write.lag for write in writes), default=1)
    lag.set(xlabel="seconds", ylabel="lag, in seconds", ylim=(0, 1.2 * longest))
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return Image(picture.getvalue(), alt=_ALT)  # type: ignore[no-untyped-call]
