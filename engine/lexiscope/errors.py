"""What Lexiscope raises. Each message is one line that gives the cause and the remedy."""


class LexiscopeError(Exception):
    """The root of every error that a user can put right."""


class InputError(LexiscopeError):
    """A file that is missing, damaged, or not what it was taken for."""


class SettingError(LexiscopeError, ValueError):
    """A setting that is out of range, or that does not suit the text or the model."""


class ClusterError(LexiscopeError):
    """A cluster that cannot be reached, or that cannot finish its work."""


class CancelledError(LexiscopeError):
    """Long work stopped because its `Progress` was cancelled."""


def require(condition: object, message: str) -> None:
    """Refuse a setting unless `condition` holds."""
    if not condition:
        raise SettingError(message)


def how_many(limit: int, available: int) -> int:
    """Every `limit` takes 0 for all."""
    require(limit >= 0, "--limit must be 0 (all) or more.")
    return min(limit or available, available)
