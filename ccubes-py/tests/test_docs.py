"""The examples in the docs, in the docstrings and in examples/ run, and print what they say."""

import doctest
import importlib
import pkgutil
import re
import shutil
import subprocess
import sys

import ccubes
import pytest
from conftest import ROOT

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", ["docs/python.md", "docs/fuzzy-set-analysis.md"])
def test_manual(page, folder):
    # Blank lines in what is printed need no marker.
    source = re.sub(r"\n(?=\n(?!>>>|\Z))", "\n<BLANKLINE>", "\n".join(blocks(page, "pycon")))
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(
        doctest.DocTestParser().get_doctest(source, {}, page, page, 0)
    )
    assert outcome.attempted > 10
    assert not outcome.failed
    for picture in re.findall(r"!\[.*\]\(images/(.*)\)", (ROOT / page).read_text("utf-8")):
        assert (folder / picture).exists()
        assert (ROOT / "docs/images" / picture).exists()


def test_readme(folder, capsys):
    source = blocks("README.md", "python")[0]
    exec(source, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*# (.*)", source)


def test_docstrings():
    names = ["ccubes", *(module.name for module in pkgutil.walk_packages(ccubes.__path__, "ccubes."))]
    outcomes = [doctest.testmod(importlib.import_module(name), optionflags=FLAGS) for name in names]
    assert sum(outcome.attempted for outcome in outcomes) > 8
    assert not any(outcome.failed for outcome in outcomes)


@pytest.mark.parametrize("script", sorted(path.name for path in (ROOT / "examples").glob("*.py")))
def test_example(script, folder):
    done = subprocess.run([sys.executable, f"examples/{script}"], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    assert "optimal" in done.stdout
