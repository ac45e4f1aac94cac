import pytest

from xval.core.source import LeftOut, Omission
from xval.documents.readers import web_page

STORY = "<p>The council met on Monday and approved the budget after a long debate about roads.</p>" * 4


def read(html):
    return web_page.read(html.encode())


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("<ol start=4><li>a<li value=9><p>b<li>c</ol>", ["4. a", "9. b", "10. c"]),
        ("<ol reversed type=I><li>a<ol type=a><li>b</ol><li>c</ol>", ["II. a", "a. b", "I. c"]),
        (
            "<style>ol{list-style:hangul}.x{list-style:none}</style><ol><li>a<li class=x>b</ol>",
            ["가. a", "b"],
        ),
        ("<ol><li>a<li><s>b</s><li hidden>c<li>d</ol>", ["1. a", "3. d"]),
        ("<p><input type=checkbox>Passed<input type=radio checked>Failed", ["☐ Passed ☒ Failed"]),
        ("<p>Fee<input value=45><input type=hidden value=1><input type=password value=2>", ["Fee 45"]),
        ("<p>Size<select><option>S<option selected>L</select><textarea>Late</textarea>", ["Size L Late"]),
        ("<p>5 <font face=Symbol>m</font>g, <i style='font-family:\"Symbol\",serif'>³</i>2", ["5 μg, ≥2"]),
        ("<p style='font-family:Arial,Symbol'>5 mg", ["5 mg"]),
        ("<p><b style='text-decoration: red LINE-THROUGH'>9<i>0</i></b>45", ["45"]),
        (
            "<style>p .was{text-decoration-line:line-through} #now{text-decoration:none}"
            "b:hover{text-decoration:line-through}</style><p><b class=was>90</b><b id=now class=was>45</b>",
            ["45"],
        ),
        ("<style>.c5{vertical-align:super}</style><p>10<span class=c5>6</span>", ["10⁶"]),
        ("<style>.s{top:-0.33em;font-size:.58em}</style><p>10<span class=s>6</span>", ["10⁶"]),
        ("<style>.tab{display:none}</style><p class=tab>It cost 45<a href=#note>1</a>", ["It cost 45[1]"]),
        ("<p><math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", ["1/2"]),
        ("<h3><button aria-expanded=false>Is it safe?</button></h3><button>Send</button>", ["Is it safe?"]),
        ("<p>Before<embed src=a.pdf>after", ["Beforeafter"]),
    ],
)
def test_a_page_reads_as_a_browser_shows_it(html, lines):
    assert read(html).text.split("\n\n") == lines


@pytest.mark.parametrize("frame", ["{}", "<main>{}</main>"])
@pytest.mark.parametrize(
    "opening",
    [
        *(f"div class={name}" for name in ("related-party", "share-capital", "sidebar", "footer", "consent")),
        *("section id=social", "div class=auditor-comments", "div class=nav", "aside", "footer", "header"),
    ],
)
@pytest.mark.parametrize("words", ["The chair borrowed from the company.", "Loans: none"])
def test_prose_is_kept_whatever_it_is_called(frame, opening, words):
    block = f"<{opening}><p>{words}</p></{opening.split()[0]}>"
    assert words in read(frame.format(STORY + block)).text
    assert words in read(frame.format(STORY) + block).text


def test_furniture_goes_for_what_it_holds():
    links = "".join(f"<li><a href=/{name}>{name}</a>" for name in ("Home", "Sport", "Weather"))
    page = f"<ul>{links}</ul><div>Print</div>{STORY}<div class=share><a href=/s>Post it</a></div><footer>© 2024 News"
    assert read(page).text == read(STORY).text


def test_what_is_left_out_is_named():
    source = read(
        f"<article>{STORY}<img src=a.png alt='Sales by year'><img src=icon.png width=16><iframe src=/map></iframe>"
        "<video></video></article><div id=comments><p>I doubt it.</div>"
    )
    assert source.left_out == (
        Omission(LeftOut.PICTURES, 1, ("Sales by year",)),
        *(Omission(kind, 1) for kind in (LeftOut.MEDIA, LeftOut.FRAMES, LeftOut.COMMENTS)),
    )


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ("<tr><td>a<td style='text-decoration:line-through'>9<td>4", "a |  | 4"),
        ("<tfoot><tr><td>Sum<td>3</tfoot><tbody><tr><td rowspan=0>a<td>1<tr><td>2", "a | 1\na | 2\nSum | 3"),
        ("<tr><td><h2>Town</h2><td>Size<tr><td>Avon<td>4", "Town | Size\nAvon | 4"),
        ("<tr><td>a<td><table><tr><td>3<td>0</table><td>4", "a | 3; 0 | 4"),
        (
            "<tr><td>North<td><table><tr><td>x<td>1<tr><td>y<td>2</table><td>3",
            "North |  | 3\n\nNorth\n\nx | 1\ny | 2",
        ),
        (
            "<tr><td><td colspan=2>2023<tr><td>a<td>$<td>5<tr><td>b<td colspan=2>6",
            "| 2023 | 2023\na | $ | 5\nb | 6 |",
        ),
    ],
)
def test_cells_keep_their_columns(rows, text):
    source = read(f"<table>{rows}</table>")
    assert (source.text, source.unsure_tables) == (text, ())


def test_a_figure_under_two_headings_is_unsure():
    source = read("<table><tr><td><td>2023<td>2024<tr><td>a<td colspan=2>6<tr><td>b<td>1<td>2</table>")
    assert [source.text[start:end] for start, end in source.unsure_tables] == ["a | 6 |"]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<!doctype html><title>T</title><article>Body 7.</article>", "Body 7."),
        ("<html><body><p>One.</p></body></html><p>Two.", "One.\n\nTwo."),
        ("<head><title/><script src='a'/></head><p><a href=/news/>One</a>.", "One."),
        (
            "<table><thead><th>a<th>b</thead><tr><form><td>c<td>1</form></tr><td>d<td>2</table>",
            "a | b\nc | 1\nd | 2",
        ),
        ("<table>In 000s<tr><td><font>a<td><b>1<tr><td><div>b<td>2</table>", "In 000s\n\na | 1\nb | 2"),
        ("<div hidden id='S:0'><p>The fee is 45.</p></div>", "The fee is 45."),
        ("<x-a><template shadowrootmode=open><p>The fee is 45.</p></template></x-a>", "The fee is 45."),
        (f"<body><div id=app></div><noscript>{'It rose. ' * 30}</noscript>", ("It rose. " * 30).strip()),
        ("<p>It costs <button>45 dollars</button>now.", "It costs 45 dollars now."),
    ],
)
def test_no_text_is_lost_to_the_way_a_page_is_built(html, text):
    assert read(html).text == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<style>p{display:flex}</style><p><b>Marlow</b><b>3</b><b>0</b>", "Marlow 3 0"),
        ("<style>b{display:inline-block}</style><p><b>Marlow</b><b>3</b><b>0</b>", "Marlow 3 0"),
        ("<p><i style='margin:0 1em'>3</i>0 <i style='float:right'>4</i>1", "3 0 4 1"),
        ("<pre>a 1<br>2  b 10<sup>6</sup></pre>", "a 1\n2  b 10⁶"),
        ("<table><tr><td>a<td>1<br>200<tr><td>b<td>1 200</table>", "a | 1; 200\nb | 1 200"),
        ("<div class=row><span>3</span><span>0</span></div>", "3 0"),
        ("<p>3<img src=a.png>0 <a href=/1>1</a><a href=/2>2</a>", "3 0 1 2"),
        ("<style>.key{display:none}</style><p><span class=key>7001</span>45", "45"),
        ("<p class=a><span class=b style='margin:4px 0'>in 20</span><span class=c>24</span>", "in 2024"),
        ("<style>b{float:left}</style><p><b>T</b>he <i>20</i>24", "The 2024"),
        ("<p>2019<sup>1–3</sup> 10<sup>1.5</sup> 12<sup>1)</sup> 4<sup>th</sup>", "2019¹⁻³ 10¹.⁵ 12¹) 4th"),
        (
            "<style>.t{display:table}.t>*{display:table-row}i{display:table-cell}</style>"
            "<div class=t><div><i>a</i><i>1</i><i>2</i></div><div><i>b</i><i></i><i>3</i></div></div>",
            "a | 1 | 2\nb |  | 3",
        ),
    ],
)
def test_figures_join_only_where_a_browser_joins_them(html, text):
    assert read(html).text == text


def test_a_name_alone_drops_no_list():
    assert "No injuries" in read(f"{STORY}<div class=social><ul><li>No injuries<li>No fines</ul></div>").text


@pytest.mark.parametrize(
    ("css", "html", "text"),
    [
        (
            r'.down::before{content:"\2212"}.down:after{content:"%"}',
            "<p>It moved <b class=down>5</b>.",
            "It moved −5%.",
        ),
        (
            'i::after{content:attr(data-n) " GW; so far"}',
            "<p>It has <i data-n=120></i>.",
            "It has 120 GW; so far.",
        ),
        ('i::before{content:"."}', "<p>$19<i>99</i>", "$19.99"),
        ('i::after{content:"2";vertical-align:super}', "<p><i>10</i> m", "10² m"),
        ('i::before{content:"3";margin-right:4px}', "<p><i>45</i>", "3 45"),
        ('i::before{content:"-"}i.up::before{content:none}', "<p><i class=up>5</i>", "5"),
        ('li::before{content:"-"}', "<ul><li>5 rose</ul>", "5 rose"),
        ('p::after{content:".";visibility:hidden}', "<p>It is 5", "It is 5"),
        ('p::after{content:"9";display:none}i::after{content:"9";opacity:0}', "<p><i>5</i>", "5"),
        (r'i::before{content:"\f007"}i::after{content:"|"}', "<p><i>5</i>", "5"),
        ('s::before{content:"$"}', "<p><s>90</s> 45", "45"),
        (
            'ol{list-style:none;counter-reset:n}li::before{counter-increment:n;content:counters(n,".") " "}',
            "<ol><li>a<li>b<ol><li>c<li>d</ol><li>e</ol><ol><li>f</ol>",
            "1 a 2 b 2.1 c 2.2 d 3 e 1 f",
        ),
        (
            'h2{counter-increment:n}h2::before{content:"(" counter(n,lower-alpha) ") "}',
            "<h2>One</h2><h2>Two</h2>",
            "(a) One (b) Two",
        ),
    ],
)
def test_what_a_style_sheet_writes_is_read(css, html, text):
    assert " ".join(read(f"<style>{css}</style>{html}").text.split()) == text
