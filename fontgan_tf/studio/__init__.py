"""The studio: both products in a browser, served to this computer alone. It works through the public API."""
