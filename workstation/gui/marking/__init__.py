"""The Markup tab, and the tools with which an examiner marks a mark up."""
