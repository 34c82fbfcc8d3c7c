# %% opening
import os
from tempfile import TemporaryDirectory

# Whoever runs the book may have progress of their own.
scratch = TemporaryDirectory()
os.environ["LISTENERLAB_INCIDENTS"] = f"{scratch.name}/my-incidents"
os.environ.pop("LISTENERLAB_TEAM_INCIDENTS", None)

# %% start
assert "Edit container-times-out.yaml, in the folder my-incidents." in _.paragraphs

# %% look
assert "broker 1 at localhost:9092" in _

# %% verify
assert [mark.ok for mark in _.marks] == [False, True]

# %% progress
assert _.lines.count("[started]") == 1 and "[solved]" not in _.lines

# %% teams
import subprocess
import sys

typed = "".join(commands).replace("./run", f"'{sys.executable}' -m listenerlab")
said = subprocess.check_output(["bash", "-ec", typed], cwd=scratch.name, text=True, timeout=120)
assert "Wrote progress-your-name-" in said and "ok   T1" in said and "\nT1 easy" in said

# %% handout
from listenerlab.workshop.cases import cases

assert _.data.count(">Solution</summary>") == len(cases()) == 19
assert "<details open" not in _.data
scratch.cleanup()
