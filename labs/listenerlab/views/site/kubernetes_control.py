"""The Kubernetes widget on the site: the same two choices, with every pair predicted beforehand."""

import itertools

from listenerlab.views import notebook
from listenerlab.views.pod_board import PodBoard
from listenerlab.views.site.control import Control, Pieces, hint, line
from listenerlab.views.site.listener_control import option, select, summary

_NOTE = (
    "No cluster stands behind this page, so there is no Apply: a model has predicted the result of "
    "each choice. In JupyterLab, the same controls change a real cluster."
)


def build(board: PodBoard) -> Control:
    """`results` counts through the controls in the page's order, the last control fastest."""
    answers = [
        predicted(board, address, place)
        for address, place in itertools.product(board.addresses, board.places)
    ]
    pieces = Pieces()
    results = [[pieces.add(words), pieces.add(html)] for words, html in answers]
    addresses = (option(each, each, n == 0) for n, each in enumerate(board.addresses))
    places = (option(each, board.client(each), n == 0) for n, each in enumerate(board.places))
    panel = (
        hint(_NOTE)
        + line(select("address", f"{board.listener} advertises", addresses))
        + line(select("place", "The client stands on", places))
    )
    title = f"The listener {board.listener} in Kubernetes"
    stored = {"pieces": pieces.stored, "results": results}
    return Control.of("choices", title, panel, answers[0][1], stored)


def predicted(board: PodBoard, address: str, place: str) -> tuple[str, str]:
    """One line for a screen reader, and the HTML under the controls."""
    trace = board.predict(address, place)
    return summary(trace), notebook.trace_html(trace, open_listing=True) + board.lines_html(address)
