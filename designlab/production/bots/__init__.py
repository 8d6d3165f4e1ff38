"""Players of Production. They follow rules of thumb, not best play."""
