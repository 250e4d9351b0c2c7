"""Whose word counts, and what follows from it: votes, flag cases, standing, bans and recall."""
