"""Label tables: examiners' scores, one to a row or one column for each examiner."""

from workstation.formats.labels.table import Label, LabelTable, read_labels

__all__ = ["Label", "LabelTable", "read_labels"]
