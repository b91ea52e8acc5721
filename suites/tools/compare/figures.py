"""The figures of one run."""

from dataclasses import dataclass

SIDES = {
    "reference": "Reference",
    "floor": "Floor",
    "hotspot": "HotSpot",
    "ristretto": "ristretto",
}


@dataclass(frozen=True)
class Figure:
    """The seconds, or the bytes, that one side needs for one round of `loads` loads."""

    kind: str
    input: str
    side: str
    value: float
    loads: int

    @property
    def per_load(self) -> float:
        return self.value / self.loads


@dataclass(frozen=True)
class Rate:
    """What a property test does in a second."""

    operations: float
    definitions: float


@dataclass(frozen=True)
class FirstBug:
    """One run of `check --fail-fast` on a faulty loader."""

    loader: str
    seconds: float
    found: bool


def by_input(figures: list[Figure], kind: str) -> dict[str, dict[str, Figure]]:
    """The figures of one kind, by input and then by side."""
    grouped: dict[str, dict[str, Figure]] = {}
    for figure in figures:
        if figure.kind == kind:
            grouped.setdefault(figure.input, {})[figure.side] = figure
    return grouped


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            count = seconds / size
            return f"{count:.{0 if count >= 100 else 1}f} {unit}"
    return f"{seconds * 1e9:.0f} ns"
