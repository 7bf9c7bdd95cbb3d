"""One module for each kind of section. Every module here is imported, which registers its kind."""

import importlib
import pkgutil

for module in pkgutil.iter_modules(__path__, f"{__name__}."):
    importlib.import_module(module.name)
