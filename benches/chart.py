"""A bar chart as SVG."""

from html import escape

ROW, LABELS, BARS = 28, 290, 330


def bars(ratios: list[tuple[str, float]]) -> str:
    """One bar for each labelled speed ratio, with a line at 1."""
    scale = BARS / max(ratio for _, ratio in ratios)
    width, bottom = LABELS + BARS + 60, 40 + ROW * len(ratios)
    shapes = ['<text x="10" y="22" font-weight="bold">How many times as fast as the peer (the line is the peer)</text>']
    for row, (label, ratio) in enumerate(ratios):
        y = 40 + ROW * row
        shapes += [
            f'<text x="{LABELS - 10}" y="{y + 15}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="{LABELS}" y="{y}" width="{ratio * scale:.0f}" height="20" fill="#3b78c3"/>',
            f'<text x="{LABELS + ratio * scale + 6:.0f}" y="{y + 15}">{ratio:.1f}×</text>',
        ]
    shapes.append(f'<path d="M{LABELS + scale:.0f} 34V{bottom}" stroke="#222" stroke-dasharray="3"/>')
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 8}" font-family="sans-serif" font-size="14">'
    return "\n".join([opening, '<rect width="100%" height="100%" fill="#fff"/>', *shapes, "</svg>\n"])
