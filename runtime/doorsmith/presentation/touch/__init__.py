"""On-screen controls for a phone or a tablet."""
