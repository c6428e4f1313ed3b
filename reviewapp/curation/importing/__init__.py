"""Importing files, by command or by upload."""
