"""Measures, and rewrites the figures of docs/speed.md. `run` builds what this needs and calls it."""

import os
import platform
import re
import sys
from functools import partial
from pathlib import Path

import runs
import tables
from plot import plot

PAGE, PLOT = Path("docs/speed.md"), Path("docs/speed.svg")
BEGIN, END = "<!-- begin figures -->\n", "<!-- end figures -->\n"


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    java = runs.output(runs.JAVA, "--version").splitlines()[0].split()[:2]
    rust = runs.output("rustc", "--version").split()[:2]
    return (
        f"Measured on {os.cpu_count()} cores of {model[1] if model else platform.machine()}, {platform.system()}, "
        f"{' '.join(java)}, {' '.join(rust)}. Load average at the start: {os.getloadavg()[0]:.1f}.\n"
    )


def main(programs: Path, work: Path, jars: list[str]) -> None:
    conditions = machine()
    loadercheck, classes = programs / "loadercheck", work / "classes"
    figures = runs.loads(programs / "compare-mimalloc", jars) + runs.loads(programs / "compare-system", jars)
    subjects = {"URLClassLoader": ["--java-loader", "java.net.URLClassLoader"], "the reference loader": []}
    tests = {
        subject + suffix: partial(runs.check, loadercheck, options + jobs)
        for subject, options in subjects.items()
        for suffix, jobs in (("", []), (", one job", ["--jobs", "1"]))
    }
    peers = {"bare": partial(runs.bare_test, classes), "ceiling": partial(runs.ceiling, classes)}
    checks = runs.in_turns(peers | tests)
    bare, ceiling = checks.pop("bare"), checks.pop("ceiling")
    bugs = runs.first_bugs(loadercheck, classes)

    text = "\n".join(
        [
            conditions,
            tables.targets(figures, bare, checks, bugs),
            tables.slowest_bugs(bugs),
            f"![The time that each loader takes; shorter is better]({PLOT.name})\n",
            tables.loads(figures),
            tables.growth(figures),
            tables.rates(bare, ceiling, checks),
        ]
    )
    print(text)
    page = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(page[: page.index(BEGIN)] + BEGIN + text + page[page.index(END) :], encoding="utf-8")
    PLOT.write_text(plot(figures), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
