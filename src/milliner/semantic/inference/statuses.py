"""Finds the members that mark a row as having come to nothing."""

from milliner.semantic.inference.draft import CatalogDraft


def find_void_members(draft: CatalogDraft) -> None:
    for field in list(draft.fields.values()):
        if void := tuple(value for value in field.values if value.strip().casefold() in draft.vocabulary.void):
            draft.revise_field(field.name, void=void)
