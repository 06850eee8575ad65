"""The one error that users are meant to see."""


class UserError(Exception):
    """Bad input or settings. The message is one line that names the place and the cause."""
