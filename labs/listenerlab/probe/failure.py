"""How the probe's own code says that a connection has ended."""

from listenerlab.trace import Cause


class Failure(Exception):
    """It never leaves the probe: `cause` and `detail` become those of the connection's last step.

    `tls_reason` is OpenSSL's name for the error, where the probe has to look closer.
    """

    def __init__(self, cause: Cause, detail: str, tls_reason: str = "") -> None:
        super().__init__(cause, detail)
        self.cause = cause
        self.detail = detail
        self.tls_reason = tls_reason
