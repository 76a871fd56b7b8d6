"""Bringing what earlier releases stored to today's form, as it is read. Nothing else knows the old forms."""
