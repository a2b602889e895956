"""From a text and a hand to finished pages. Only `PageWriter`, once it writes, imports a framework."""
