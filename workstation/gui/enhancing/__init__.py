"""The Enhance tab: the list of steps, and an editor for each kind."""
