"""Runs the code blocks of the docs' walks, in order, against an installed phenoproof.

A YAML block that starts with "# NAME.yaml" is saved under that name, and one that starts with
"# add to NAME.yaml" is appended to it. A block after "<!-- not tested: REASON -->" is passed over.
"""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from conftest import SOURCE, shell

BUILD = Path(shutil.which("phenoproof")).parent
BLOCK = re.compile(r"(<!-- not tested: .*?-->\n)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    shell(f"cmake --install . --prefix '{folder}'", BUILD)
    (folder / "bin/python3").write_text(f"#!/bin/sh\nexec '{sys.executable}' \"$@\"\n")
    # Submitting is tested on a real Slurm elsewhere, which has none of the page's partitions.
    (folder / "bin/sbatch").write_text("#!/bin/sh\necho 1\n")
    shell("chmod +x bin/*", folder)
    return folder


@pytest.fixture
def installed(prefix, monkeypatch):
    monkeypatch.setenv("PATH", f"{prefix}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("CMAKE_PREFIX_PATH", str(prefix))
    shutil.copytree(prefix / "share/doc/phenoproof/examples", "examples")


def follow(page):
    output, names = "", {}
    for skipped, language, code in BLOCK.findall((SOURCE / "docs" / page).read_text()):
        file = re.match(r"# (add to )?(\S+\.yaml)\n", code)
        if language == "yaml" and file:
            with open(file[2], "a" if file[1] else "w") as study:
                study.write(code)
        elif language == "sh" and not skipped:
            output += shell(code, ".")
        elif language == "python" and not skipped:
            exec(code, names)
    return output, names


def test_the_tutorial_and_the_pages_that_go_on_from_it(installed):
    output, _ = follow("tutorial.md")
    assert "permutation" in Path("results/cells/summary.md").read_text()
    assert "Wrote scored.h5ad" in output
    metrics = Path("results/cells/metrics.csv").read_bytes()
    shutil.rmtree("results")
    output, _ = follow("clusters.md")
    assert "Submitted 20 shards" in output
    assert Path("results/cells/metrics.csv").read_bytes() == metrics
    shutil.rmtree("results")
    follow("ci.md")
    assert Path("results/metrics.csv").read_bytes() == Path("baseline/metrics.csv").read_bytes() == metrics


def test_python(installed):
    _, names = follow("python.md")
    assert {"pencil_stable_label", "mine"} <= set(names["new"].obs) | set(names["adata"].obs)


def test_own_methods_and_that_a_rebuilt_one_is_refitted(installed):
    if os.system("Rscript -e 'library(glmnet); library(jsonlite)'") != 0:
        pytest.skip("R, glmnet or jsonlite is not installed.")
    follow("own-methods.md")
    rerun = "build/my_phenoproof run mine.yaml"
    assert "\n0 fits to run" in shell(rerun, ".")
    shell(
        "sed -i 's/positives : -negatives/-positives : negatives/' examples/cpp/*.cpp; cmake --build build",
        ".",
    )
    assert "not met" in shell(rerun, ".", status=1)


def test_the_deb_runs_the_demo_away_from_the_checkout(tmp_path):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("This is not Debian, or dpkg-dev is not installed.")
    shell(
        f"cpack --config '{BUILD}/CPackConfig.cmake' -B . && dpkg-deb --extract phenoproof_*.deb root",
        tmp_path,
    )
    depends = shell("dpkg-deb --field phenoproof_*.deb Depends", tmp_path)
    assert "libhdf5" in depends
    # It brings its own libstdc++, or asks for one that has what GCC 16 uses.
    loaded = re.search(r"libstdc\+\+\.so\.6 => (\S+)", shell("ldd root/usr/bin/phenoproof", tmp_path))[1]
    assert Path(loaded).is_relative_to(tmp_path) or re.search(r"libstdc\+\+6 \(>= 1[5-9]", depends)
    shell("root/usr/bin/phenoproof demo", tmp_path)
    shell(f"root/usr/bin/phenoproof check results/demo --baseline '{SOURCE}/tests/demo_baseline'", tmp_path)
