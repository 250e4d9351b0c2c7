"""Getting into a shared space: proposal, nomination, screening and decision."""
