"""Invented pen writers."""
