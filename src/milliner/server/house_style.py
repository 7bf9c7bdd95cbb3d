"""What every pack of one company starts from: its name, colour and logo, and its choice and order of sections."""

from milliner.evidence.packs import PackOptions
from milliner.server.sources import SourceSet
from milliner.store.records import Records


def house_style(sources: SourceSet) -> PackOptions:
    return PackOptions.model_validate(Records(sources.tenant, "house-style").get(sources.id) or {})


def keep_house_style(sources: SourceSet, options: PackOptions) -> None:
    Records(sources.tenant, "house-style").put(sources.id, options.model_dump(mode="json", exclude={"commentary"}))
