"""Breaking a deployment under load, and checking that nothing was lost."""
