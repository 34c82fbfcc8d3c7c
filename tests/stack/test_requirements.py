"""The pins in requirements.txt, on the systems that readers have. None of them has a compiler."""

from importlib.metadata import requires

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from listenerlab.stack import downloads, tools
from listenerlab.stack.packages import PINS

# For each of uv's names for a system, what a requirement's marker sees there.
SYSTEMS = {
    "x86_64-apple-darwin": {"sys_platform": "darwin", "platform_machine": "x86_64"},
    "aarch64-apple-darwin": {"sys_platform": "darwin", "platform_machine": "arm64"},
    "x86_64-manylinux_2_31": {"sys_platform": "linux", "platform_machine": "x86_64"},
    "aarch64-manylinux_2_31": {"sys_platform": "linux", "platform_machine": "aarch64"},
}
OLDEST_MACOS = "14.0"


def holds(requirement, system, extra=""):
    return not requirement.marker or requirement.marker.evaluate(
        {**SYSTEMS[system], "extra": extra}
    )


@pytest.mark.parametrize("system", SYSTEMS)
def test_all_that_pyproject_asks_for_is_pinned(system):
    lines = (line for line in PINS.read_text().splitlines() if not line.startswith("#"))
    pins = {pin.name: pin.specifier for pin in map(Requirement, lines) if holds(pin, system)}
    wanted = [r for r in map(Requirement, requires("listenerlab")) if holds(r, system, "dev")]
    assert len(wanted) > 30
    for requirement in wanted:
        [pin] = pins[canonicalize_name(requirement.name)]
        assert pin.operator == "==" and pin.version in requirement.specifier


@pytest.mark.parametrize("python", ["3.11", "3.14"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_pin_has_a_wheel(tmp_path, system, python):
    # PySpark is published only as source, all of it Python and jars.
    wanted = [line for line in PINS.read_text().splitlines() if not line.startswith("pyspark=")]
    (tmp_path / "wanted.txt").write_text("\n".join(wanted))
    command = [tools.program("uv", "uv"), "pip", "compile", "--only-binary=:all:", "--no-config"]
    target = [f"--python-platform={system}", f"--python-version={python}", "--no-python-downloads"]
    resolved = downloads.online(
        [*command, *target, tmp_path / "wanted.txt"],
        timeout=300,
        env={"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
    )
    assert "jupyterlab==" in resolved
