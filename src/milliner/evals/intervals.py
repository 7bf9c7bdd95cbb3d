"""How sure a count of cases lets one be. Every interval is at 95%."""

import math

Z = 1.959964


def wilson(hits: int, of: int) -> tuple[float, float]:
    if of == 0:
        return 0, 1
    centre, spread = hits + Z**2 / 2, Z * math.sqrt(hits * (of - hits) / of + Z**2 / 4)
    return max(0, (centre - spread) / (of + Z**2)), min(1, (centre + spread) / (of + Z**2))


def paired(gained: int, lost: int, of: int) -> tuple[float, float]:
    """For the change in a share when the same cases are run twice, by Agresti and Min's adjustment of Wald's."""
    up, down, size = gained + 0.5, lost + 0.5, of + 2
    change, spread = (up - down) / size, Z * math.sqrt(up + down - (up - down) ** 2 / size) / size
    return max(-1, change - spread), min(1, change + spread)
