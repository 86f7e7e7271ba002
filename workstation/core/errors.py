"""Errors whose messages are written for the user."""


class WorkstationError(Exception):
    """Something that the user can understand and put right."""


class UsageError(WorkstationError):
    """A wrong option or argument."""


class UnreadableFileError(WorkstationError):
    """A file that cannot be used. The message gives the cause; the reader's caller adds the name."""


class CaseError(WorkstationError):
    """A case that cannot be opened, or an edit that was not saved."""


class CancelledError(WorkstationError):
    """The user stopped the work."""


class ModelError(WorkstationError):
    """A model that is missing, damaged or too new."""
