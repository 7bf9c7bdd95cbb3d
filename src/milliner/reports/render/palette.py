"""The colours and type that every format shares. Green and red mean better and worse, and nothing else."""

COLOURS = {
    "ink": "#16202C",
    "muted": "#5B6675",
    "rule": "#DDE2E8",
    "wash": "#F3F5F8",
    "caution": "#FBF5E9",
    "accent": "#1F4068",
    "quiet": "#A9B4C2",
    "third": "#C08A2E",
    "plain": "#6F8FB3",
    "better": "#17795E",
    "worse": "#B93A32",
}
FONTS = ("Inter", "Helvetica Neue", "Segoe UI", "Arial", "Liberation Sans", "DejaVu Sans")
OFFICE_FONT = "Arial"
LEAST_CONTRAST = 4.5
CODE_FONT = "Courier New"


def accent_of(colour: str | None) -> str:
    """A company's colour, darkened until it can be read on white, and white on it."""
    channels = list(bytes.fromhex((colour or COLOURS["accent"]).removeprefix("#")))
    while 1.05 / (_luminance(channels) + 0.05) < LEAST_CONTRAST:
        channels = [int(channel * 0.95) for channel in channels]
    return f"#{bytes(channels).hex().upper()}"


def _luminance(channels: list[int]) -> float:
    """As WCAG 2 defines it."""
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in (each / 255 for each in channels))
    return float(sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True)))
