"""The nightly check of knowledge against its dates and its sources."""
