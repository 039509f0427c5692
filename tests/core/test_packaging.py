"""What an install gets is what was tested."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
GROUPS = [PYPROJECT["project"]["dependencies"], *PYPROJECT["project"]["optional-dependencies"].values()]
REQUIRED = [Requirement(line) for group in GROUPS for line in group if not line.startswith("pers-graph")]
TESTED = dict(line.split("==") for line in (ROOT / "constraints.txt").read_text().splitlines() if "==" in line)


@pytest.mark.parametrize("requirement", REQUIRED, ids=lambda requirement: requirement.name)
def test_a_dependency_is_bounded_around_its_tested_release(requirement):
    assert {">=", "<"} <= {bound.operator for bound in requirement.specifier}
    assert TESTED[canonicalize_name(requirement.name)] in requirement.specifier


def test_the_wheel_gets_every_package():
    setuptools = PYPROJECT["tool"]["setuptools"]
    found = {
        ".".join((package, *marker.parent.relative_to(ROOT / folder).parts))
        for package, folder in setuptools["package-dir"].items()
        for marker in (ROOT / folder).rglob("__init__.py")
    }
    assert found == set(setuptools["packages"])
