"""The `fontgan` command."""
