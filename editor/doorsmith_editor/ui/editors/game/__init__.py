"""The Game tab: the settings that apply to every scene."""
