"""The only code that knows a language-model provider."""
