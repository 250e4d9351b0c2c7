"""What is known: spaces, units, revisions, votes, search and the change feed."""
