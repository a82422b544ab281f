"""The one error that users are meant to read."""


class InputError(ValueError):
    """A fault in the user's data or config, shown as one message with no traceback."""
