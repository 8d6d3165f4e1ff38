"""The questions about Die Race 2000, a module for each notebook."""
