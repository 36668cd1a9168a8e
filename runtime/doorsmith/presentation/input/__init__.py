"""From keys, gamepads and touches to actions."""
