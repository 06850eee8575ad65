"""The conda environments against pyproject.toml, each other, and the rules that use them."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import grimp
import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ctxmt.files import WORKFLOW

PACKAGE = WORKFLOW / "workflow_scripts" / "ctxmt"
DISTRIBUTIONS = {"comet": "unbabel-comet", "sklearn": "scikit-learn", "yaml": "pyyaml"}


def read_pins(path):
    requirements = yaml.safe_load(path.read_text())["dependencies"][-1]["pip"]
    return dict(requirement.split("==") for requirement in requirements)


PINS = {path.stem: read_pins(path) for path in sorted((WORKFLOW / "envs").glob("*.yaml"))}
# COMET cannot be installed beside the rest, and shares only torch with it.
SHARED = PINS | {"comet": {"torch": PINS["comet"]["torch"]}}


@pytest.mark.parametrize("env", SHARED)
def test_pins_are_versions_that_pyproject_allows(env):
    project = tomllib.loads((WORKFLOW / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    listed = map(Requirement, project["dependencies"] + extras["align"] + extras["annotate"])
    allowed = {canonicalize_name(one.name): one.specifier for one in listed}
    for name, version in SHARED[env].items():
        assert version in allowed[name], name


def test_a_package_has_one_version_everywhere():
    pins = {pin for env in SHARED.values() for pin in env.items()}
    pins |= set(re.findall(r"(\w+)==(\S+)", (WORKFLOW / "Makefile").read_text()))
    assert sorted(name for name, _ in pins) == sorted(dict(pins))


def test_each_rule_finds_what_its_command_imports():
    graph = grimp.build_graph("ctxmt", include_external_packages=True, cache_dir=None)
    rules = "".join(path.read_text() for path in (WORKFLOW / "rules").glob("*.smk"))
    uses = set(re.findall(r'envs/(\w+)\.yaml"\n(?: .*\n)*? +".*\bctxmt (\w+)', rules))
    assert {env for env, _ in uses} == set(PINS)
    for env, command in uses:
        imported = graph.find_upstream_modules(f"ctxmt.cli.{'import_' if command == 'import' else command}")
        packages = {name.partition(".")[0] for name in imported} - {"ctxmt", *sys.stdlib_module_names}
        needed = {canonicalize_name(DISTRIBUTIONS.get(name, name)) for name in packages}
        assert needed <= set(PINS[env]), f"ctxmt {command} in envs/{env}.yaml"


def test_a_rule_under_conda_sees_the_package_but_not_its_neighbours(tmp_path):
    site = tmp_path / "site packages"
    shutil.copytree(PACKAGE, site / "ctxmt")
    (site / "argparse.py").write_text("raise SystemExit('a neighbour was imported')")
    (site / "ctxmt" / "cli" / "run.py").write_text("import argparse\nraise SystemExit(__file__)")
    done = subprocess.run(
        [site / "ctxmt" / "bin" / "ctxmt", "run"],
        env={"PATH": str(Path(sys.executable).parent), "PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert done.stderr.strip() == str(site / "ctxmt" / "cli" / "run.py")
