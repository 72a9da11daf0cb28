"""Tests: their place and fields in the details, and the tables of tests and coverage."""
