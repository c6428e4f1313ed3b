"""Curators' pages for terms and facts, uploads and the history of all knowledge."""
