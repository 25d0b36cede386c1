"""Readers' corrections of lines, and staff's review of them."""
