import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from xval import systems

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]


def names(requirements):
    return {
        found[0].lower().replace("_", "-") for line in requirements if (found := re.match(r"[\w-]+", line))
    }


def imported_modules():
    for path in [ROOT / "app.py", *(ROOT / "pages").glob("*.py"), *(ROOT / "xval").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_what_is_imported_is_declared():
    declared = names([*PROJECT["dependencies"], *EXTRAS["on-device"], *EXTRAS["local"]]) - {"xval"}
    modules = (
        set(imported_modules()) - sys.stdlib_module_names - {"xval", "pydantic_core"}
    )  # pydantic pins its own
    installed = packages_distributions()
    providers = {module: names(installed.get(module, [module])) for module in modules}
    assert {module for module, some in providers.items() if not some & declared} == set()


def test_the_pins_hold_all_that_the_app_needs_and_nothing_that_brings_cuda():
    pinned = names((ROOT / "requirements.txt").read_text().splitlines())
    assert names([*PROJECT["dependencies"], *EXTRAS["on-device"], *EXTRAS["dev"]]) <= pinned
    assert not [name for name in pinned if re.search("torch|nvidia|cuda|triton|gpu", name)]


@pytest.mark.parametrize(
    ("python", "build", "release", "said"),
    [
        ((3, 11), "linux-x86_64", "2.36", ""),
        ((3, 14), "macosx-arm64", "26.1", ""),
        ((3, 12), "win-amd64", "", ""),
        ((3, 10), "linux-x86_64", "2.36", "needs Python 3.11 to 3.14, and this is 3.10"),
        ((3, 15), "win-amd64", "", "and this is 3.15"),
        ((3, 12), "linux-x86_64", "2.17", "This is linux-x86_64 2.17."),
        ((3, 12), "linux-x86_64", "", "glibc 2.28"),
        ((3, 12), "macosx-arm64", "13.6.1", "This is macosx-arm64 13.6.1."),
        ((3, 12), "macosx-x86_64", "15.0", "Apple silicon"),
        ((3, 12), "win-arm64", "", "Install Python for x86-64"),
    ],
)
def test_a_system_without_builds_is_told_so(python, build, release, said):
    fault = systems.fault(python, build, release)
    assert said in fault and bool(fault) == bool(said)


def test_the_check_runs_before_anything_is_installed():
    subprocess.run([sys.executable, "-I", "-S", ROOT / "xval" / "systems.py"], check=True)
