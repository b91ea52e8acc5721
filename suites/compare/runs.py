"""Runs the programs that are measured."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from figures import Figure, FirstBug, Rate

CHECK_SECONDS = 10
FIRST_BUG_LIMIT_SECONDS = 15
CORE_FAMILIES = "delegation/*,identity/*,caching/*"
POLICY_COMMENT = "// policy:"
JAVA = str(Path(os.environ["JAVA_HOME"], "bin/java")) if os.environ.get("JAVA_HOME") else "java"


def output(*command: str | Path, env: dict[str, str] | None = None) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, env=env).stdout


def scratch() -> tempfile.TemporaryDirectory[str]:
    """Both property tests write their jars here: in memory, where the system allows."""
    return tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)


def rate(totals: str) -> Rate:
    parsed = json.loads(totals)
    return Rate(parsed["operations"] / parsed["seconds"], parsed["definitions"] / parsed["seconds"])


def loads(program: Path, jars: list[str]) -> list[Figure]:
    print(f"Running {program.name}", file=sys.stderr)
    return [Figure(**json.loads(line)) for line in output(program, *jars).splitlines()]


def bare_test(classes: Path) -> Rate:
    print("Running the bare test", file=sys.stderr)
    with scratch() as folder:
        return rate(output(JAVA, "-cp", classes, "BareTest", folder, str(CHECK_SECONDS)))


def check(loadercheck: Path, options: list[str]) -> Rate:
    print("Running check", *options, file=sys.stderr)
    with scratch() as folder:
        report = Path(folder, "report.json")
        budget = ["--only", CORE_FAMILIES, "--time", f"{CHECK_SECONDS}s"]
        files = ["--json", str(report), "--out", f"{folder}/out"]
        output(loadercheck, "check", *budget, *files, *options, env={**os.environ, "TMPDIR": folder})
        return rate(report.read_text())


def first_bugs(loadercheck: Path, classes: Path) -> list[FirstBug]:
    print("Running check on each faulty loader", file=sys.stderr)
    sources = sorted(Path("fixtures/unseen").glob("*.java"))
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
