"""Exporting and deleting all that the apps hold about one user."""
