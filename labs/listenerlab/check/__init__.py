"""The use case behind `listenerlab check`, for the command line and for the browser."""

from listenerlab.check.checking import check
from listenerlab.check.report import Report

__all__ = ["Report", "check"]
