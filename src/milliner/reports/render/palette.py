"""The colours and type that every format shares. Green and red mean better and worse, and nothing else."""

COLOURS = {
    "ink": "#16202C",
    "muted": "#5B6675",
    "rule": "#DDE2E8",
    "wash": "#F3F5F8",
    "accent": "#1F4068",
    "quiet": "#A9B4C2",
    "third": "#C08A2E",
    "plain": "#6F8FB3",
    "better": "#17795E",
    "worse": "#B93A32",
}
SERIES = (COLOURS["accent"], COLOURS["quiet"], COLOURS["third"])
FONTS = ("Inter", "Helvetica Neue", "Segoe UI", "Arial", "Liberation Sans", "DejaVu Sans")
OFFICE_FONT = "Arial"
CODE_FONT = "Courier New"
