"""An OpenAI-compatible proxy. It reads the upstream's whole answer, checks it, and only then sends any of it."""
