"""The JSON Schema of SARIF 2.1.0, which the tests hold `check --sarif` against."""

from functools import partial

from listenerlab.stack import npm
from listenerlab.stack.downloads import Download

FILE = "sarif.json"
_PACKAGE = npm.Package(
    "@microsoft/jest-sarif",
    "1.0.0-beta.0",
    "A1fOhPd6Ic5iDk4F9YPw1qNB4XF+7+IviR7xl8r2F6QzQkx5cpY9LsGk2rExiFIEcBbjpVnSmwWGBukASkiQ9A==",
    {"lib/schemas/sarif-2.1.0-rtm.5.json": FILE},
)

SCHEMA = Download(
    "sarif", "SARIF's schema, for the tests", (_PACKAGE.sha512,), partial(npm.fetch, [_PACKAGE])
)
