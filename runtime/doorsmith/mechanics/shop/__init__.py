"""Shops: buying and selling, their screen, and the tour steps."""
