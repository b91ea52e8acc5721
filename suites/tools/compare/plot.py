"""The figures as an SVG: a panel of bars for each workload."""

from figures import SIDES, Figure, by_input, duration

COLOURS = {"reference": "#1f6feb", "floor": "#afb8c1", "hotspot": "#d4762c", "ristretto": "#8250df"}
PANEL_WIDTH, PANEL_HEIGHT = 400, 130
LABEL_WIDTH, LONGEST_BAR, ROW_HEIGHT = 85, 240, 22


def panel(position: int, title: str, seconds: dict[str, float]) -> str:
    row, column = divmod(position, 2)
    parts = [f'<g transform="translate({15 + column * PANEL_WIDTH} {25 + row * PANEL_HEIGHT})">']
    parts.append(f'<text font-weight="bold">{title}</text>')
    for index, side in enumerate(side for side in SIDES if side in seconds):
        top, length = 10 + index * ROW_HEIGHT, max(1, LONGEST_BAR * seconds[side] / max(seconds.values()))
        parts += [
            f'<text y="{top + 13}">{SIDES[side]}</text>',
            f'<rect x="{LABEL_WIDTH}" y="{top}" width="{length:.1f}" height="17" fill="{COLOURS[side]}"/>',
            f'<text x="{LABEL_WIDTH + length + 5:.1f}" y="{top + 13}">{duration(seconds[side])}</text>',
        ]
    return "\n".join([*parts, "</g>"])


def plot(figures: list[Figure]) -> str:
    panels = [
        (f"{name}, {threads}", {side: figure.value for side, figure in by_input(figures, kind)[name].items()})
        for name in by_input(figures, "one-thread")
        for kind, threads in (("one-thread", "one thread"), ("two-threads", "two threads"))
    ]
    library, hits = next(iter(by_input(figures, "hit").items()))
    for title, sides in ((f"Cached hit, {library}", hits), ("Miss, 200 jars", by_input(figures, "miss")["200 jars"])):
        panels.append((title, {side: figure.per_load for side, figure in sides.items()}))
    width, height = 2 * PANEL_WIDTH, len(panels) // 2 * PANEL_HEIGHT
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"',
            ' font-family="sans-serif" font-size="13" fill="#1f2328">',
            "<title>Time to load; shorter is better</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            *(panel(position, title, seconds) for position, (title, seconds) in enumerate(panels)),
            "</svg>\n",
        ]
    )
