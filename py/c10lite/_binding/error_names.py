"""Errors begin with the name of the function that was called, even if another op does its work."""


class NamingErrors:
    """A block in which an error that begins with an op's name gets `name` in place of that."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is not None and len(error.args) == 1 and isinstance(error.args[0], str):
            op, colon, reason = error.args[0].partition(": ")
            if colon and " " not in op:
                error.args = (f"{self.name}: {reason}",)
