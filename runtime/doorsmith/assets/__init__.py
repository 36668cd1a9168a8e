"""Loading assets once, sharing them between scopes, and loading in steps."""

from doorsmith.assets.manager import AssetHandle, AssetManager, AssetScope, StaleHandle
from doorsmith.assets.plan import CyclicDependency, LoadPlan

__all__ = ["AssetHandle", "AssetManager", "AssetScope", "CyclicDependency", "LoadPlan", "StaleHandle"]
