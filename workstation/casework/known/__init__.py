"""Known prints, the searches of a case's marks against them, and examiners' comparisons."""
