"""The `milliner` command."""

import gc


def run() -> None:
    """Importing makes many objects and no garbage, so collecting during it, or over it later, only costs time."""
    gc.disable()
    from milliner.cli import main

    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    try:
        main()
    finally:
        gc.freeze()  # Nor need it be collected on the way out.


if __name__ == "__main__":
    run()
