"""The figures as Markdown tables."""

import statistics
from collections.abc import Iterable

from figures import SIDES, Figure, FirstBug, Rate, by_input, duration

Row = list[str]

# What "about the same" and "linear" allow.
FLAT = 1.5


def table(header: Row, rows: Iterable[Row]) -> str:
    rule = ["---"] + ["--:"] * (len(header) - 1)
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])


def judged(what: str, values: list[float], relation: str, target: float, unit: str = "×") -> Row:
    met = max(values) <= target if relation == "≤" else min(values) >= target
    measured = ", ".join(f"{value:.{2 if value < 10 else 0}f}{unit}" for value in values)
    return [what, measured, f"{relation} {target:g}{unit}", "yes" if met else "**no**"]


def loader_targets(figures: list[Figure]) -> list[Row]:
    def over_floor(kind: str) -> list[float]:
        return [sides["reference"].value / sides["floor"].value for sides in by_input(figures, kind).values()]

    def lead(sides: dict[str, Figure]) -> float:
        return min(sides["hotspot"].value, sides["ristretto"].value) / sides["reference"].value

    def leads(kind: str) -> list[float]:
        return [lead(sides) for sides in by_input(figures, kind).values()]

    def growth(kind: str, small: str, large: str) -> float:
        inputs = by_input(figures, kind)
        return inputs[large]["reference"].per_load / inputs[small]["reference"].per_load

    def growths(small: str, large: str) -> list[float]:
        return [growth(kind, small, large) for kind in ("growth-time", "growth-memory")]

    over_hotspot = [
        sides["hotspot"].value / sides["reference"].value for sides in by_input(figures, "one-thread").values()
    ]
    return [
        judged("Whole jar, time over the floor's, mimalloc", over_floor("one-thread"), "≤", 1.1),
        judged("The same, system allocator", over_floor("system-allocator"), "≤", 1.1),
        judged("Whole jar, speed over HotSpot's", over_hotspot, "≥", 1.8),
        judged("Whole jar on two threads, speed over the faster peer's on two", leads("two-threads"), "≥", 2),
        judged("Cached hit, speed over the faster peer's", leads("hit"), "≥", 2),
        judged(
            "Miss over 200 jars, speed over the faster peer's", [lead(by_input(figures, "miss")["200 jars"])], "≥", 10
        ),
        judged("Miss, time at 1,000 jars over that at 10", [growth("miss", "10 jars", "1000 jars")], "≤", FLAT),
        judged("Time and memory per class, 100,000 classes over 10,000", growths("10000 100", "100000 100"), "≤", FLAT),
        judged("Time and memory per class, 1,000 jars over 100", growths("100000 100", "100000 1000"), "≤", FLAT),
    ]


def targets(figures: list[Figure], bare: Rate, checks: dict[str, Rate], bugs: list[FirstBug]) -> str:
    def check(subject: str, target: float) -> Row:
        ratio = checks[subject].operations / bare.operations
        return judged(f"`check` on {subject}, operations over the bare test's", [ratio], "≥", target)

    # A loader whose fault is not found counts as the slowest.
    seconds = [bug.seconds if bug.found else float("inf") for bug in bugs]
    found = [bug.seconds for bug in bugs if bug.found]
    rows = [
        *loader_targets(figures),
        check("URLClassLoader", 3),
        check("the reference loader", 10),
        judged("Time to the first bug, median", [statistics.median(seconds)], "≤", 2, " s"),
        judged(f"The slowest of the {len(found)} found in {len(bugs)}", [max(found)], "≤", 10, " s"),
    ]
    return table(["Figure", "Measured", "Target", "Met"], rows)


def loads(figures: list[Figure]) -> str:
    def rows(kind: str, what: str, *, whole: bool) -> Iterable[Row]:
        for name, sides in by_input(figures, kind).items():
            times = {side: duration(figure.value if whole else figure.per_load) for side, figure in sides.items()}
            label = f"{what.format(sides['reference'].loads)}, {name}"
            yield [label, *(times.get(side, "") for side in SIDES)]

    return table(
        ["Workload", *SIDES.values()],
        [
            *rows("one-thread", "{:,} classes", whole=True),
            *rows("system-allocator", "System allocator", whole=True),
            *rows("two-threads", "Two threads", whole=True),
            *rows("hit", "Cached hit", whole=False),
            *rows("miss", "Miss", whole=False),
        ],
    )


def growth(figures: list[Figure]) -> str:
    memory = by_input(figures, "growth-memory")
    rows = []
    for size, sides in by_input(figures, "growth-time").items():
        time, heap = sides["reference"], memory[size]["reference"]
        counts = [f"{int(count):,}" for count in size.split()]
        times = [duration(time.value), duration(time.per_load)]
        rows.append([*counts, *times, f"{heap.value / 1e6:.1f} MB", f"{heap.per_load:,.0f} B"])
    return table(["Classes", "Jars", "Time", "Per class", "Peak heap", "Per class"], rows)


def rates(bare: Rate, ceiling: Rate, checks: dict[str, Rate]) -> str:
    tests = {"The bare test": bare, "The bare test on every core, reusing its jars": ceiling}
    tests |= {f"`check` on {subject}": rate for subject, rate in checks.items()}
    rows = (
        [name, f"{rate.operations:,.0f}", f"{rate.operations / bare.operations:.2f}×", f"{rate.definitions:,.0f}"]
        for name, rate in tests.items()
    )
    return table(["Property test", "Operations/s", "Ratio", "Definitions/s"], rows)


def slowest_bugs(bugs: list[FirstBug]) -> str:
    slowest = max((bug for bug in bugs if bug.found), key=lambda bug: bug.seconds)
    missed = ", ".join(f"`{bug.loader}`" for bug in bugs if not bug.found)
    return f"The slowest fault to find is that of `{slowest.loader}`." + (
        f" Not found: {missed}.\n" if missed else "\n"
    )
