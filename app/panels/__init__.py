"""The bars and tabs around the stage, and the table of actions behind them."""
