import re

import pytest

from tests import catalogues

PAGES = [
    catalogues.ROOT / "README.md",
    catalogues.ROOT / "CHANGELOG.md",
    *sorted(catalogues.ROOT.glob("docs/*.md")),
]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_korean_guide_names_the_buttons_as_the_pages_do():
    guide = (catalogues.ROOT / "docs" / "ko.md").read_text("utf-8")
    named = set(re.findall(r"\*\*(.+?)\*\*", guide))
    assert named and named <= {message.string for message in catalogues.read("ko")}
