"""Events for other systems, by Standard Webhooks. Each arrives at least once, and in no promised order."""
