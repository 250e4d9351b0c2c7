"""Who this machine is to a server: its login, and the key that signs its units."""
