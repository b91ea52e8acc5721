"""Runs the programs that are measured."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figures import Figure, FirstBug, Rate

CHECK_SECONDS = 10
TURNS = 5
FIRST_BUG_LIMIT_SECONDS = 15
CORE_FAMILIES = "delegation/*,identity/*,caching/*"
POLICY_COMMENT = "// policy:"
# These three are as in `check`.
JOBS = min(os.cpu_count() or 1, 4)
SCENARIOS_PER_STAGING = 16
DRIVER_OPTIONS = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:+UseTransparentHugePages", "-Xms160m", "-Xmn96m")
JAVA = str(Path(os.environ["JAVA_HOME"], "bin/java")) if os.environ.get("JAVA_HOME") else "java"


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def scratch() -> tempfile.TemporaryDirectory[str]:
    """The bare test writes its jars where `check` does: in memory, if the system allows."""
    return tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)


def rate(totals: str) -> Rate:
    parsed = json.loads(totals)
    return Rate(parsed["operations"] / parsed["seconds"], parsed["definitions"] / parsed["seconds"])


def loads(program: Path, jars: list[str]) -> list[Figure]:
    print(f"Running {program.name}", file=sys.stderr)
    return [Figure(**json.loads(line)) for line in output(program, *jars).splitlines()]


def bare_test(classes: Path, cases_per_jars: int = 1, options: Sequence[str] = ()) -> Rate:
    with scratch() as folder:
        return rate(output(JAVA, *options, "-cp", classes, "BareTest", folder, str(CHECK_SECONDS), str(cases_per_jars)))


def ceiling(classes: Path) -> Rate:
    """The bare test with the advantages of `check` and none of its other work."""
    with ThreadPoolExecutor(JOBS) as pool:
        rates = list(pool.map(lambda _: bare_test(classes, SCENARIOS_PER_STAGING, DRIVER_OPTIONS), range(JOBS)))
    return Rate(sum(each.operations for each in rates), sum(each.definitions for each in rates))


def check(loadercheck: Path, options: list[str]) -> Rate:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        budget = ["--only", CORE_FAMILIES, "--time", f"{CHECK_SECONDS}s"]
        files = ["--json", str(report), "--out", f"{folder}/out"]
        output(loadercheck, "check", *budget, *files, *options)
        return rate(report.read_text())


def in_turns(tests: Mapping[str, Callable[[], Rate]]) -> dict[str, Rate]:
    """The median rate of each. A shared machine's speed drifts by more than some targets' margins."""
    samples: dict[str, list[Rate]] = {name: [] for name in tests}
    for turn in range(TURNS):
        print(f"Running the property tests, turn {turn + 1} of {TURNS}", file=sys.stderr)
        for name, test in tests.items():
            samples[name].append(test())
    return {name: sorted(rates, key=lambda each: each.operations)[TURNS // 2] for name, rates in samples.items()}


def first_bugs(loadercheck: Path, classes: Path) -> list[FirstBug]:
    print("Running check on each faulty loader", file=sys.stderr)
    sources = sorted(Path("fixtures/faulty-written-blind").glob("*.java"))
    comments = {source.stem: source.read_text().partition("\n")[0] for source in sources}
    return [
        first_bug(loadercheck, classes, loader, comment.removeprefix(POLICY_COMMENT).split()[0])
        for loader, comment in comments.items()
        if comment.startswith(POLICY_COMMENT)
    ]


def first_bug(loadercheck: Path, classes: Path, loader: str, policy: str) -> FirstBug:
    # A new folder each time, since `check` replays the findings that it has saved.
    with tempfile.TemporaryDirectory() as out:
        subject = ["--java-loader", loader, "--classpath", str(classes), "--policy", policy]
        command = [str(loadercheck), "check", "--fail-fast", "--strict", "--out", out, *subject]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            try:
                _, errors = process.communicate(timeout=FIRST_BUG_LIMIT_SECONDS)
            except subprocess.TimeoutExpired:
                process.terminate()
                return FirstBug(loader, FIRST_BUG_LIMIT_SECONDS, found=False)
        if process.returncode not in (0, 1):
            sys.exit(f"could not check {loader}: {errors}")
        return FirstBug(loader, time.perf_counter() - start, found=process.returncode == 1)
