"""Every menu and tool bar action, one module a feature. A module also installs its own panels."""
