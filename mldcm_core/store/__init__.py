"""Saved classes."""
