"""Hydrochemical arithmetic."""
