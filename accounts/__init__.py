"""Who someone is: users, organizations, roles and credentials."""
