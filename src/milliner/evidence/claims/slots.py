"""A model's sentence in the platform's words, for where its own may not be shown."""

from collections.abc import Iterator

from milliner.evidence.claims.items import ClaimRenderer, Item, claim
from milliner.evidence.sentences import Sentence

KINDS = {"value": "level", "share": "share", "effect": "driver", "rate": "driver", "mix": "driver"}


@claim("sentence")
def slots(item: Item, renderer: ClaimRenderer) -> Iterator[Sentence]:
    claims = (
        Item.model_validate(
            {
                "kind": KINDS.get(slot.show, "change"),
                "artifact": slot.artifact or item.artifact,
                "metric": slot.metric or item.metric,
                "where": slot.where,
            }
        )
        for slot in item.slots.values()
    )
    return iter(dict.fromkeys(sentence for each in claims for sentence in renderer.word(each)))
