"""Tells the Vulkan loader of drivers that it would not find by itself."""

import os
import sys

MANIFESTS = os.path.join("vulkan", "icd.d")


def announce() -> None:
    """Adds to the folders that the loader reads. Myriad takes a real GPU's driver before a software one."""
    candidates = [
        "/usr/local/nvidia/share",  # where containers get NVIDIA's
        *(os.path.join(folder, "myriad_software", "share") for folder in sys.path),
        os.path.join(sys.prefix, "share"),  # of a conda environment
    ]
    folders = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(os.pathsep)
    found = [each for each in candidates if each not in folders and os.path.isdir(os.path.join(each, MANIFESTS))]
    if found:
        os.environ["XDG_DATA_DIRS"] = os.pathsep.join(folders + list(dict.fromkeys(found)))
