"""Says, before pip does, that the pinned packages have no build for this Python or this computer.

It runs as a script before anything is installed, so it needs only the standard library, of any Python 3.
"""

import platform
import sys
import sysconfig

PYTHONS = ((3, 11), (3, 12), (3, 13), (3, 14))
SYSTEMS = "Linux with glibc 2.28 or later (x86-64 or Arm), macOS 14 or later on Apple silicon, and Windows on x86-64"


def fault(python: "tuple[int, int]", build: str, release: str) -> str:
    """`build` is as "linux-x86_64", and `release` is the version of glibc or of macOS. "" if all is well."""
    version = tuple(int(part) for part in release.split(".") if part.isdigit())
    if python not in PYTHONS:
        return (
            "xval needs Python {}.{} to {}.{}, and this is {}.{}. ".format(*PYTHONS[0], *PYTHONS[-1], *python)
            + "Install one of those, and name it: make run PYTHON=python3.13, or on Windows py -3.13."
        )
    if build in ("linux-x86_64", "linux-aarch64") and version >= (2, 28):
        return ""
    if build == "win-amd64" or (build == "macosx-arm64" and version >= (14,)):
        return ""
    advice = "Install Python for x86-64, which Windows on Arm can run." if build.startswith("win") else ""
    found = f"{build} {release}".strip()
    return f"xval's pinned packages are built for {SYSTEMS}. This is {found}. {advice}".strip()


def main() -> None:
    build, release = sysconfig.get_platform(), platform.libc_ver()[1]
    if platform.system() == "Darwin":  # one build of Python may serve both kinds of processor
        build, release = f"macosx-{platform.machine()}", platform.mac_ver()[0]
    sys.exit(fault(sys.version_info[:2], build, release) or None)


if __name__ == "__main__":
    main()
