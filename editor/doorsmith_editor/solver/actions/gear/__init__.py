"""Equipped items, blasts, hooks and throws.

Each has a sure or likely action, which a tour can show, and unlikely ones that cover all else that it might do.
"""
