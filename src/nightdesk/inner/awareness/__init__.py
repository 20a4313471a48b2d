"""What the assistant knows of itself: abilities, promises, errors and the results of introspection."""
