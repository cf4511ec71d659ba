"""Tables, pictures, clips, worksheets and pages. A slow export is a generator that yields its progress."""
