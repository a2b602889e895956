"""Fetching fonts, and the bundles and tests that are drawn from them."""
