"""The code under test."""
