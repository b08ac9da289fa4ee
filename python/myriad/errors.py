"""What Myriad raises. Each error is an `Error`, and also the built-in one that Python programs expect."""

import contextvars
import os
import warnings

from ._core import ErrorCode

__all__ = [
    "BadFileError",
    "CancelledError",
    "DeviceError",
    "Error",
    "FileError",
    "InvalidArgumentError",
    "LimitError",
    "MyriadWarning",
    "OutOfMemoryError",
    "StaleHandleError",
    "UnsupportedError",
]


class Error(Exception):
    """Its message names the cause and the place."""

    code: ErrorCode


class InvalidArgumentError(Error, ValueError):
    """A value that the call cannot take."""

    code = ErrorCode.invalid_argument


class StaleHandleError(Error, ReferenceError):
    """A handle that was removed, outlived its scene, or is of another scene."""

    code = ErrorCode.stale_handle


class FileError(Error, OSError):
    """A file that cannot be read or written."""

    code = ErrorCode.io


class BadFileError(Error, ValueError):
    """A file that breaks its format's rules."""

    code = ErrorCode.bad_file


class UnsupportedError(Error, RuntimeError):
    """Valid input that needs something that Myriad lacks."""

    code = ErrorCode.unsupported


class LimitError(Error, ValueError):
    """More than Myriad, the device or your `ReadLimits` can hold."""

    code = ErrorCode.limit


class DeviceError(Error, RuntimeError):
    """No GPU or window, or a fault of the GPU. If it is lost for good, `code` is `device_lost`."""

    code = ErrorCode.device


class OutOfMemoryError(Error, MemoryError):
    """The GPU has no room for what was asked."""

    code = ErrorCode.out_of_memory


class CancelledError(Error):
    """Your progress callback returned False."""

    code = ErrorCode.cancelled


class MyriadWarning(UserWarning):
    """Something that was skipped or worked around."""


KINDS = {kind.code: kind for kind in Error.__subclasses__()}
quiet = contextvars.ContextVar("quiet", default=False)


def error_of(code: ErrorCode, message: str) -> Error:
    error = KINDS.get(code, DeviceError)(message)
    error.code = code
    return error


def warn(message: str) -> None:
    if not quiet.get():
        warnings.warn(message, MyriadWarning, skip_file_prefixes=(os.path.dirname(__file__) + os.sep,))
