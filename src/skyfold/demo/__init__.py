"""Simulated storms and tracks, written in the real layouts."""
