"""The executor, and one module for each tool. Every module here is imported, which registers its tools and gates."""

import importlib
import pkgutil

for module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(module.name)
