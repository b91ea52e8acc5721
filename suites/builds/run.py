#!/usr/bin/env python3
"""Uses the installed loadercheck-junit as a Java project does: in an empty folder, with no Rust on the path."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from xml.etree import ElementTree

PROJECT = Path(__file__).parent / "project"
RULE = "resources/miss-is-empty"
GUILTY = "demo.PluginLoader.getResourceAsStream"
PATIENCE = 240
MAVEN = ["mvn", "--batch-mode", "--quiet", "test"]
FOLDERS = os.environ["PATH"].split(os.pathsep)
RUST_FREE = [each for each in FOLDERS if not any(shutil.which(tool, path=each) for tool in ("cargo", "loadercheck"))]
# A system may keep cargo beside the shell's own tools. Then failing stand-ins, first on the path, hide it.
HAS_TOOLS = all(shutil.which(tool, path=os.pathsep.join(RUST_FREE)) for tool in ("sh", "mvn"))


def require(holds: object, claim: str, evidence: object = "") -> None:
    if not holds:
        sys.exit(f"not true: {claim}\n{evidence}")
    print(f"ok: {claim}")


def build(command: list[str]) -> tuple[int, str]:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


def check_results(folder: Path, printed: str) -> None:
    require(len(list(folder.glob("TEST-*.xml"))) == 2, "both test classes ran", printed)
    sound, careless = (ElementTree.parse(folder / f"TEST-demo.{name}Test.xml") for name in ("Sound", "Careless"))
    passed = [case for case in sound.findall("testcase") if case.find("skipped") is None]
    require(len(passed) > 100, "there is a test for each rule", printed)
    require(not sound.findall(".//failure") + sound.findall(".//error"), "the sound loader passes", printed)
    red = careless.findall("testcase[failure]") + careless.findall("testcase[error]")
    require(len(red) == 1 and RULE in red[0].attrib["name"], f"the faulty one fails {RULE} alone", printed)
    text = red[0].findtext("failure", "")
    parts = ("expected", "observed", "NullPointerException", f"at {GUILTY}(PluginLoader.java:")
    require(all(part in text for part in parts), "with expected, observed and stack", text)


def check_debugger(name: str) -> None:
    pipe, listen = subprocess.PIPE, ["jdb", "-connect", "com.sun.jdi.SocketListen:localAddress=127.0.0.1,port=0"]
    with subprocess.Popen(listen, stdin=pipe, stdout=pipe, text=True) as jdb:
        watchdog = threading.Timer(PATIENCE, jdb.kill)
        watchdog.start()

        def tell(command: str, awaited: str) -> str:
            assert jdb.stdin and jdb.stdout
            print(command, file=jdb.stdin, flush=True)
            said = ""
            while not re.search(awaited, said) and (letter := jdb.stdout.read(1)):
                said += letter
            return said

        address = tell("", "Listening at address: .*\n").split()[-1]
        agent = f"-Dmaven.surefire.debug=-agentlib:jdwp=transport=dt_socket,suspend=y,address={address}"
        with subprocess.Popen([*MAVEN, "-Dtest=CarelessTest", agent], stdout=subprocess.DEVNULL):
            tell("", r"main\[1\]")
            tell(f"stop in {GUILTY}", "loaded")
            stop = tell("cont", r"(?s)Breakpoint hit.*\[1\] ")
            argument = tell("print name", r"(?s)name = .*\n")
            end = tell("cont", "Breakpoint hit|application exited")
            jdb.kill()
        watchdog.cancel()
    require(GUILTY in stop and f'name = "{name}"' in argument, "jdb stops first in the guilty call", stop + argument)
    require("application exited" in end, "and in no other", end)


def check_maven() -> None:
    _, printed = build([*MAVEN, "-Dmaven.test.failure.ignore"])
    check_results(Path("target/surefire-reports"), printed)
    coverage = ElementTree.parse("target/site/jacoco/jacoco.xml")
    lines = coverage.findall(".//method[@name='getResourceAsStream']/counter[@type='LINE']")
    require(lines and int(lines[0].attrib["covered"]) >= 2, "JaCoCo's report covers the loader")

    (finding,) = Path("target/loadercheck/demo.CarelessTest").glob(RULE.replace("/", "-") + "-*")
    check_debugger(re.findall(r'name = "(.*)"', (finding / "scenario.toml").read_text())[-1])

    shutil.copy(finding / "ReproTest.java", "src/test/java/demo")
    status, printed = build([*MAVEN, "-Dtest=ReproTest"])
    require(status and "observed: java.lang.NullPointerException" in printed, "the pasted test fails", printed)
    careless = [*MAVEN, "-Dtest=CarelessTest", "-Dloadercheck.cases=152"]
    status, printed = build([*careless, "-Dloadercheck.write-baseline"])
    baseline = Path("src/test/resources/demo/CarelessTest.baseline.toml")
    require(status == 0 and RULE in baseline.read_text(), "a baseline is written among the resources", printed)
    status, printed = build(careless)
    require(status == 0, "and is found there", printed)
    loader = Path("src/main/java/demo/PluginLoader.java")
    loader.write_text(loader.read_text().replace("this.careless = careless", "this.careless = false"))
    status, printed = build([*MAVEN, "-Dtest=ReproTest"])
    require(status == 0, "the pasted test passes once the loader is fixed", printed)


def check_gradle() -> None:
    status, printed = build(["gradle", "--no-daemon", "test"])
    require(status, "the build fails", printed)
    check_results(Path("build/test-results/test"), printed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=["maven", "gradle"])
    tool = parser.parse_args().tool
    with tempfile.TemporaryDirectory() as folder:
        for name in ("cargo", "loadercheck"):
            Path(folder, name).symlink_to(shutil.which("false") or "")
        os.environ["PATH"] = os.pathsep.join(RUST_FREE if HAS_TOOLS else [folder, *FOLDERS])
        os.chdir(shutil.copytree(PROJECT, Path(folder, "a project"), ignore=shutil.ignore_patterns("target", "build")))
        (check_maven if tool == "maven" else check_gradle)()


if __name__ == "__main__":
    main()
