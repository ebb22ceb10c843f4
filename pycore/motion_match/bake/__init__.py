"""From a profile and its clips to a database."""
