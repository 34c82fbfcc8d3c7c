"""Chromium's flags, for the tests and the benchmarks."""

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    # Even so it calls its maker, through a proxy if there is one. Leave it only this machine.
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
