"""Keeping published units good: editing, merging, purging, and the list of stale ones."""
