"""The bars, tabs and dialogs around the stage."""
