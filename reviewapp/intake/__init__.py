"""What callers send, read and held to the limits in one way for the API and the command."""
