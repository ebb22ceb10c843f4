"""Prepared clips as they go into a database: on the model, scaled and retimed, with their actions."""
