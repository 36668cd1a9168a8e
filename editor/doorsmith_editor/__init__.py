"""The Doorsmith editor and command line. Nothing in this package is public API."""
