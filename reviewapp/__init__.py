"""The service around the engine: API, jobs, review and the record."""
