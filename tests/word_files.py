"""Word files written by hand, and a plain reader of the comments in one."""

from xml.sax.saxutils import escape

from lxml import etree

from tests.sample_files import zip_bytes, zip_parts
from tests.standin import review

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
BY_WRITER = 'w:author="Writer" w:date="2026-01-05T10:00:00Z"'

_NAMESPACES = (
    f'xmlns:w="{NAMESPACE}" xmlns:r="{RELATIONS}" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    'xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml"'
)
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_ROOTS = {"comments": "w:comments", "footnotes": "w:footnotes", "commentsExtended": "w15:commentsEx"}


def run(words, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(words)}</w:t></w:r>'


def paragraph(*pieces):
    """A piece is XML, or else the words of one run."""
    return f"<w:p>{''.join(piece if piece.startswith('<w:') else run(piece) for piece in pieces)}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    grid = '<w:gridCol w:w="3000"/>' * len(rows[0])
    return f"<w:tbl><w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def commented(words, *ids):
    starts = "".join(f'<w:commentRangeStart w:id="{id}"/>' for id in ids)
    ends = (f'<w:commentRangeEnd w:id="{id}"/><w:r><w:commentReference w:id="{id}"/></w:r>' for id in ids)
    return starts + run(words) + "".join(ends)


def comment(id, words):
    return f'<w:comment w:id="{id}" {BY_WRITER}><w:p w14:paraId="{id:08X}">{run(words)}</w:p></w:comment>'


def word_file(*blocks, **parts):
    """`parts` holds the content of comments, commentsExtended or footnotes."""
    newer = "http://schemas.microsoft.com/office/2011/relationships"
    links = "".join(
        f'<Relationship Id="{name}" Type="{newer if "Ext" in name else RELATIONS}/{name}" Target="{name}.xml"/>'
        for name in parts
    )
    links += f'<Relationship Id="rId1" Type="{RELATIONS}/hyperlink" '
    links += 'Target="https://example.org/a" TargetMode="External"/>'
    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{_TYPE}.{name}+xml"/>' for name in parts
    )
    return zip_bytes(
        {
            "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="bin" ContentType="application/octet-stream"/>'
            f'<Override PartName="/word/document.xml" ContentType="{_TYPE}.document.main+xml"/>{types}</Types>',
            "_rels/.rels": f'<Relationships xmlns="{_PACKAGE}/relationships">'
            f'<Relationship Id="rId1" Type="{RELATIONS}/officeDocument" Target="word/document.xml"/></Relationships>',
            "word/_rels/document.xml.rels": f'<Relationships xmlns="{_PACKAGE}/relationships">{links}</Relationships>',
            "word/document.xml": f"<w:document {_NAMESPACES}><w:body>{''.join(blocks)}</w:body></w:document>",
            "word/media/picture.bin": "a picture",
            **{
                f"word/{name}.xml": f"<{_ROOTS[name]} {_NAMESPACES}>{xml}</{_ROOTS[name]}>"
                for name, xml in parts.items()
            },
        }
    )


def with_brackets(data, author="xval"):
    """The body's paragraphs, with ⟦ and ⟧ around what that author's comments stand on."""
    ids = {id for id, (by, _) in comments_in(data).items() if by == author}
    signs = {"commentRangeStart": "⟦", "commentRangeEnd": "⟧", "footnoteReference": "†", "pict": "▢"}

    def shown(element):
        tag = element.tag.removeprefix(W)
        if tag.startswith("comment") and element.get(f"{W}id") not in ids:
            return ""
        inner = (element.text or "") if tag == "t" else "".join(map(shown, element))
        return signs.get(tag) or inner + "\n" * (tag == "p")

    return shown(etree.fromstring(zip_parts(data)["word/document.xml"])).splitlines()


def comments_in(data):
    """Each one's author and text, by its id."""
    root = etree.fromstring(zip_parts(data).get("word/comments.xml", "<none/>"))
    return {
        each.get(f"{W}id"): (each.get(f"{W}author"), "\n".join("".join(p.itertext()) for p in each))
        for each in root
    }


def disputing(*words):
    """A judge that finds no evidence for a claim that holds one of these words, and supports all others."""

    def judge(call, claim):
        if found := [each for each in words if each in claim]:
            return review("not_enough_information", disputed_words=found)
        return review("supported", claim)

    return judge
