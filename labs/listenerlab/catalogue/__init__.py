"""Every sentence with which `check` and `doctor` explain a result or give advice.

Logic finds a Cause or a Problem and supplies the facts. The words for it are here, as plain
strings with named gaps for `str.format`, so that they can be read, reviewed and translated
together. Nothing here decides anything.
"""
