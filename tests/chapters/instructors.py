# %% ninety-minutes
assert _.lines.endswith("Questions")

# %% half-a-day
assert _.lines.endswith("Questions")

# %% a-day
assert _.lines.endswith("Questions")

# %% advice
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from listenerlab import Incident
from listenerlab.workshop.cases import cases

with TemporaryDirectory() as scratch:
    Incident(2, scratch).hint()
    typed = f"{commands[0]}mkdir handed-in; mv progress-*.json handed-in\n{commands[1]}"
    said = subprocess.check_output(
        ["bash", "-ec", typed.replace("./run", f"'{sys.executable}' -m listenerlab")],
        cwd=scratch,
        env={**os.environ, "LISTENERLAB_INCIDENTS": scratch},
        text=True,
        timeout=120,
    )
    assert "Your Name  0       open+1" in said and '"name": "Your Name"' in said
    assert "Your Name,0,1,1," in Path(scratch, "room.csv").read_text(encoding="utf-8-sig")
assert (sum(case.file_decides for case in cases()), len(cases())) == (16, 19)

# %% answer-key
assert _.data.count(">Solution</summary>") == len(cases()) and "<details open" not in _.data
