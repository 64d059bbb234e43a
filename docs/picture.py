"""Prints the picture of the Gaussian model in a report of `em` as one SVG file. See em.md."""

import re
import sys
from pathlib import Path

PANEL_WIDTH, PANEL_HEIGHT, MARGIN = 510, 420, 12


def placed(svg: str, x: float, y: float) -> str:
    return f'<g transform="translate({x} {y})">{svg}</g>'


def picture(report: str) -> str:
    figure = next(part for part in report.split("<figure") if "From the labels alone" in part)
    legend, _, panels = figure.partition("</div></figure>")[0].partition('<div class="panels"')
    parts = ['<rect width="100%" height="100%" fill="#fff"/>']
    width = MARGIN
    for panel in re.findall(r"^<svg xmlns.*?</svg>$", panels, re.MULTILINE | re.DOTALL):
        parts.append(placed(panel, width, MARGIN))
        width += PANEL_WIDTH + MARGIN
    x, y = MARGIN, PANEL_HEIGHT + 2 * MARGIN
    for mark, name in re.findall(r"<span>(<svg.*?</svg>)(.*?)</span>", legend, re.DOTALL):
        parts.append(placed(f'{mark}<text x="19" y="11" font-size="12">{name}</text>', x, y))
        x += 7 * len(name) + 3 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y + 2 * MARGIN}" '
        f'font-family="Helvetica, Arial, sans-serif">{"".join(parts)}</svg>'
    )


if __name__ == "__main__":
    print(picture(Path(sys.argv[1]).read_text(encoding="utf-8")))
