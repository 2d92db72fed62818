"""Simulated classes whose truth is known."""
