"""The reviewers' side of Django admin."""
