"""The graphs that change the lab or open a dialog. The others are in `app.figures`."""
