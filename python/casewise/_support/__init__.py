"""Copies of the files in spec-core/support/python, which emitted tests carry. Edit those."""
