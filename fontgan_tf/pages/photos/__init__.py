"""A photo of the user's own sheet as paper."""
