"""Helpers for SConstruct."""
