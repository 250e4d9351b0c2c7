"""cq against upstream, through each interface."""
