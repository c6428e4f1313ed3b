"""Other systems' protocols, each in front of the pipeline's `check` and `accept`."""
