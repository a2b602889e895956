"""Kai's strokes, their fit to ink, and characters composed of a writer's own."""
