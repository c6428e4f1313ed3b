"""All that leaves the machine goes through here."""
