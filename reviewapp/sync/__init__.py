"""Terms and facts kept in step with the system that owns them."""
