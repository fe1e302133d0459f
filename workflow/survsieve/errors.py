"""The one error that users are meant to read."""


class InputError(ValueError):
    """A config, file or data set cannot be used; the message names the cause."""
