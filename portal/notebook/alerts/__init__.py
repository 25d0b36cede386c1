"""Finds the new hits of watched searches, and tells of them."""
