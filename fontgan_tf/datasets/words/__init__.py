"""Corpora of word images, from IAM or from fonts."""
