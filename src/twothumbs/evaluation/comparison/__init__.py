"""Paired tests between systems."""
