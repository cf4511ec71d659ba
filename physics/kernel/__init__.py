"""The compiled event-driven engine. Vectors always have three parts; unused ones stay zero."""
