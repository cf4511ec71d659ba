"""Where moments come from: Carom's own engine, another engine's recording, or a real experiment."""
