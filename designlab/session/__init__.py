"""What is being asked, and what is kept: requests, working rules, undo and the store. It has no widgets."""
