"""The JSON files that users write: character profiles, animation sets and schemas."""
