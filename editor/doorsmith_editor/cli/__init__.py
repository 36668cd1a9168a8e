"""The `doorsmith` command."""
