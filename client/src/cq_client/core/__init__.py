"""What the client and the server both need, written once."""

VERSION = "0.1.0"
