"""From a text and a hand to finished pages."""
