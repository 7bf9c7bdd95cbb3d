"""The invented company that `milliner open` offers."""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from milliner.errors import MillinerError
from milliner.server.services.runs import RunService
from milliner.server.sources import SourceSet
from milliner.store.home import home_folder


def demo_folder(service: RunService) -> str:
    """Its files are written once for each month, so that what was done with them still holds the next day."""
    from milliner.demo.company import write_company

    today = service.today or date.today()
    folder = (home_folder() / "demo" / f"{today:%Y-%m}").absolute()
    try:
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=folder.parent) as draft:
                write_company(Path(draft, "data"), today).folder.rename(folder)
    except OSError as error:
        raise MillinerError(f"The demo company cannot be written to {folder}: {error.strerror}.") from error
    with service.open("ask") as (tenant, caller):
        SourceSet(tenant, (str(folder),)).allow(caller.user.name)
    return str(folder)
