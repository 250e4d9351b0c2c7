"""The memories that are compared. `product` is cq itself; the others exist only here."""
