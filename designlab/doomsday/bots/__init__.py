"""Players of Doomsday Race. They follow rules of thumb, not best play."""
