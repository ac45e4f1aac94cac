"""Who may see confidential work. Whether its text may leave is a separate question, for `store.secrets`."""

from collections.abc import Iterable, Sequence

from xval.core.checks import Version


def viewers_of(version: Version, versions: Sequence[Version], worked_openly: Iterable[str]) -> set[str]:
    """Who may see a version of a confidential check. "" stands for the admins.

    Whoever worked on the check before it was marked goes on seeing the versions from that time.
    """
    viewers = {other.person for other in versions if other.private} | {version.owner}
    if not version.private:
        viewers |= {*worked_openly, *(other.person for other in versions)}
    return viewers if version.private_to is None else (viewers - {""}) | {version.private_to}
