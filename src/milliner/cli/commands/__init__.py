"""One module for each group of commands. They parse options and call the layers below."""
