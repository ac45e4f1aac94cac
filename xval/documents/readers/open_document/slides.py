"""OpenDocument presentations (.odp), with the speaker's notes."""

from xval.core.source import LeftOut, Source
from xval.documents.layout import Layout
from xval.documents.readers import markup, trees
from xval.documents.readers.open_document.content import Content, Place
from xval.documents.readers.open_document.package import Package, attribute, named


def read(data: bytes) -> Source:
    package, layout, unread = Package(data), Layout(), []
    content = Content(package)
    for number, slide in enumerate(package.body.iterchildren(named("draw:page")), 1):
        layout.new_page()
        if (
            package.setting("drawing-page", attribute(slide, "draw:style-name"), "presentation:visibility")
            == "hidden"
        ):
            layout.leave_out(LeftOut.HIDDEN_PARTS, f"#{number}")
            continue
        content.write(slide, Place(root := trees.new_tree()))
        if not root.text_content().strip() and root.xpath(f".//*[@{trees.LEFT_OUT}]"):
            unread.append(number)
        markup.write(layout, root)
    return layout.source(page_unit="slide", unread_pages=tuple(unread))
