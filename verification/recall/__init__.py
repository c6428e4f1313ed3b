"""Recognising, in other words, a mistake that a reviewer has corrected before."""
