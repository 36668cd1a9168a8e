"""The Doorsmith runtime."""
