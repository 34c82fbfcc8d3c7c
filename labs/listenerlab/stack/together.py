"""Parts of set-up that do not wait for each other."""

import queue
import threading
from collections.abc import Callable


def together(*works: Callable[[], object]) -> None:
    """Do all of these at once, and raise the first failure as soon as it happens.

    Each has its own deadline. Unlike an executor's threads, these do not hold up an exit, so
    Ctrl-C or one part's error is not kept waiting by another part's download.
    """
    outcomes: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def do(work: Callable[[], object]) -> None:
        try:
            work()
        except BaseException as error:
            outcomes.put(error)
        else:
            outcomes.put(None)

    for work in works:
        threading.Thread(target=do, args=(work,), daemon=True).start()
    for _ in works:
        if error := outcomes.get():
            raise error
