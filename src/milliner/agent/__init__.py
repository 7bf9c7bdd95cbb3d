"""The loop, and the code that picks its stage, hat, tier and context."""
