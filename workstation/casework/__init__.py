"""Cases. They are read through one examiner's view, and changed through edits; see docs/architecture.md."""
