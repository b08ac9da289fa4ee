"""Tells the Vulkan loader of drivers that it would not find by itself."""

import os
import sys

MANIFESTS = os.path.join("vulkan", "icd.d")
EGL_FOLDER = os.path.join(os.path.dirname(__file__), "lib", "egl")
uses_own_egl = False


def provide_egl() -> bool:
    """NVIDIA's Vulkan driver starts only if it can open libEGL, which containers often lack. Returns whether the
    wheel's copy had to be loaded."""
    if not os.path.exists("/dev/nvidiactl") or not os.path.isdir(EGL_FOLDER):
        return False
    import ctypes

    try:
        ctypes.CDLL("libEGL.so.1")
    except OSError:
        ctypes.CDLL(os.path.join(EGL_FOLDER, "libEGL.so.1"))
        return True
    return False


def announce() -> None:
    """Adds to the folders that the loader reads. Myriad takes a real GPU's driver before a software one."""
    global uses_own_egl
    uses_own_egl = provide_egl()
    candidates = [
        "/usr/local/nvidia/share",  # where containers get NVIDIA's
        *(os.path.join(folder, "myriad_software", "share") for folder in sys.path),
        os.path.join(sys.prefix, "share"),  # of a conda environment
    ]
    folders = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(os.pathsep)
    found = [each for each in candidates if each not in folders and os.path.isdir(os.path.join(each, MANIFESTS))]
    if found:
        os.environ["XDG_DATA_DIRS"] = os.pathsep.join(folders + list(dict.fromkeys(found)))
