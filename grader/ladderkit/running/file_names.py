"""Which names can be written beneath a folder. A student's zip may hold any name at all."""

import os
import re
from pathlib import PureWindowsPath

_DEVICE = r"(con|conin\$|conout\$|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\..*)?"
_UNFIT_FOR_WINDOWS = re.compile(rf'{_DEVICE}|.*[\x00-\x1f<>:"\\|?*].*|.*[. ]', re.I | re.S)


def leaves_its_folder(name: str) -> bool:
    """Say whether any system would write this name outside its folder, as Windows would `C:/x`."""
    path = PureWindowsPath(name)
    return bool(path.anchor) or ".." in path.parts


def can_be_written(name: str, is_windows: bool = os.name == "nt") -> bool:
    """Say whether this name gives an ordinary file of just that name, beneath its folder."""
    is_unfit = is_windows and any(map(_UNFIT_FOR_WINDOWS.fullmatch, name.split("/")))
    return not (is_unfit or leaves_its_folder(name))
