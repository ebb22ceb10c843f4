"""Fits a database's skeleton to a Skeleton3D."""
