"""The open project and every edit that can be made to it. No Qt."""
