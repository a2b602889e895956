"""Reading a user's copy of IAM."""
