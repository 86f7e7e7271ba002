"""What the window shows and does, in plain Python. Its widgets subscribe to this, and hold no state of their own."""
