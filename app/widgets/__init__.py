"""Controls, drawn afresh each frame from state that lives elsewhere."""
