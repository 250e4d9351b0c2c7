"""Every route, remote tool, page and server command, at several sizes."""
