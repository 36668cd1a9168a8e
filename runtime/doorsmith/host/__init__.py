"""What each run is handed from its platform: background work, storage, sound and a watchdog."""

from doorsmith.host.hosts import Host, desktop_host, threadless_host

__all__ = ["Host", "desktop_host", "threadless_host"]
