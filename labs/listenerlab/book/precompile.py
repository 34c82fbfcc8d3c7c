"""Run by Pyodide when the site is built, to save every reader's browser the compiling.

In both archives, each module that the playground loads is swapped for its bytecode. The others stay
as source, so that an import which we did not foresee is slow and does not fail.
"""

import io
import marshal
import sys
from importlib import import_module, invalidate_caches
from importlib.util import MAGIC_NUMBER, source_hash
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_OURS, _STANDARD = Path("/site/listenerlab.zip"), Path("/site/python_stdlib.zip")
# Only some files need these, so the entry point does not import them.
_LATER = (
    "javaproperties",
    *("dotenv.parser", "encodings.cp437", "encodings.unicode_escape", "encodings.utf_8_sig"),
    *("listenerlab.fixes.search", "listenerlab.kafka.client", "listenerlab.readers.properties"),
    *("listenerlab.readers.yaml_blocks", "listenerlab.views.site.log_box"),
    *("listenerlab.readers.kubernetes.assembly", "listenerlab.readers.kubernetes.start_script"),
    *("listenerlab.fixes.manifest_edits", "listenerlab.fixes.cluster_routes"),
)
# The largest parts of the standard library that have no use here.
_LEFT_OUT = (
    *("_pydatetime", "_pydecimal", "_pyio", "_pyrepl/", "argparse", "ctypes/", "dbm/", "doctest"),
    *("email/", "encodings/cp", "encodings/iso", "encodings/mac", "ftplib", "http/", "imaplib"),
    *("mailbox", "multiprocessing/", "optparse", "pdb", "pickletools", "pydoc", "smtplib"),
    *("statistics", "unittest/", "wsgiref/", "xml/", "xmlrpc/"),
)
_NEVER_STALE = (1).to_bytes(4, "little")  # PEP 552's flag for a hash that is not checked


def _rewrite(path: Path, loaded: set[str], left_out: tuple[str, ...] = ()) -> None:
    result = io.BytesIO()
    with ZipFile(path) as old, ZipFile(result, "w") as new:
        for name in old.namelist():
            source = old.read(name)
            module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            if name.endswith(".py") and module in loaded:
                code = marshal.dumps(compile(source, name, "exec", dont_inherit=True))
                head = MAGIC_NUMBER + _NEVER_STALE + source_hash(source)
                new.writestr(ZipInfo(f"{name}c"), head + code, ZIP_DEFLATED)
            elif not name.startswith(left_out):
                new.writestr(ZipInfo(name), source, ZIP_DEFLATED)
    path.write_bytes(result.getvalue())


if __name__ == "__main__":
    sys.path.insert(0, str(_OURS))
    invalidate_caches()
    for each in ("listenerlab.views.site.entry", *_LATER):
        import_module(each)
    _rewrite(_OURS, set(sys.modules))
    _rewrite(_STANDARD, set(sys.modules), _LEFT_OUT)
