"""Installs this tree as someone without a clone would, with no network."""

import os
import shutil
import subprocess
import sys
import venv

from listenerlab.stack.paths import ROOT
from listenerlab.workshop import kit


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def copy_of_the_tree(target):
    ignored = shutil.ignore_patterns(
        ".*", "build", "_build", "my-incidents", "*.zip", "__pycache__"
    )
    return shutil.copytree(ROOT, target, ignore=ignored)


def offline():
    """The kit's wheels stand in for the index."""
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": kit.wheels().folder.as_uri()}


def pip(*words, python=sys.executable):
    command = [sys.executable, "-m", "pip", "--python", python, *words]
    return call(*command, env={**os.environ, **offline()})


def wheel(folder):
    pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl")).as_uri()


def commit_everything(folder):
    """Make the folder a repository, and return its one commit."""
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.test"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "All"]):
        call("git", *identity, *words, cwd=folder)
    return call("git", "rev-parse", "HEAD", cwd=folder).strip()


def git_url(folder):
    commit_everything(copy_of_the_tree(folder))
    return f"git+{folder.as_uri()}"


def install(environment, requirement, *options):
    """Install into the virtual environment at that path, and return its bin folder."""
    if not environment.exists():
        venv.create(environment, symlinks=True)
    pip("install", *options, requirement, python=environment / "bin" / "python")
    return environment / "bin"


def megabytes(environment, files="*"):
    return sum(f.stat().st_size for f in environment.glob(f"lib/**/{files}") if f.is_file()) / 1e6
