"""Reading the owner's tone, with no language model."""
