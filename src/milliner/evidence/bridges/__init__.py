"""Why a figure changed, as steps that sum exactly to the change. The method is in docs/explaining.md."""
