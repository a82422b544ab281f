"""Scoring a frozen submission."""
