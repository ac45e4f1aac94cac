"""A draft's stored text, read as its readers will see it."""

import random

import pytest

from xval.core.drafts import draft_citations, draft_sentences, table_headers, words_at
from xval.core.editing.merging import merge_texts
from xval.core.markdown.article import blocks_of
from xval.core.markdown.editing import stored_pieces, with_wording, without_sentence
from xval.core.markdown.outline import as_it_reads

A, B, C = "https://a.org/x", "https://b.org/y", "https://c.org/z"


def read(draft):
    """Each sentence's words, followed by what it cites."""
    sentences = draft_sentences(draft)
    assert [words_at(draft, s.span) for s in sentences] == [s.claim.text for s in sentences]
    return [(s.claim.text, *(c.label for c in s.citations if not c.remark)) for s in sentences]


@pytest.mark.parametrize(
    ("draft", "words"),
    [
        ("The **bridge** is *old*, _grey_ and ***very*** `long`.", "The bridge is old, grey and very long."),
        ("***Both** ends* stand.", "Both ends stand."),
        ("매출은 **12%(잠정)**를 기록했다.", "매출은 12%(잠정)를 기록했다."),
        (r"It cost \$5 \*net\* at AT&amp;T&nbsp;shops.", "It cost $5 *net* at AT&T shops."),
        ("It costs ~~90~~ 45 pounds.", "It costs 45 pounds."),
        ("It holds 10<sup>6</sup> <b>tons</b>.<!-- is that so? -->", "It holds 10⁶ tons."),
        ("It is 10<sub>2</sub> tons.", "It is 10₂ tons."),
        ("![A photo](bridge.png)\n\nIt fell.", "It fell."),
        ("---\ntitle: The bridge fell\ntags:\n  - news\n---\nIt fell.", "It fell."),
        (f'It fell.\n\n[unused]: {A} "A title"', "It fell."),
        ("It fell  \n=======", "It fell"),
        ("## It fell ##", "It fell"),
        ("- [x] It fell.", "It fell."),
        (
            "> The old bridge over the river fell in\n> the night.",
            "The old bridge over the river fell in the night.",
        ),
        (r"\> 50% agreed.", "> 50% agreed."),
        ("[Write](mailto:a@b.org) or see [below](#costs).", "Write or see below."),
        ("```text\nIt fell.\n```", "It fell."),
    ],
)
def test_markup_is_no_part_of_a_claim(draft, words):
    assert read(draft) == [(words,)]


@pytest.mark.parametrize(
    "sentence",
    [
        "It is 2*3*4 or 2**3**4, and 5 * 6 * 7.",
        "The 5* hotel beat the 4* one.",
        "*Prices exclude tax.",
        "He wrote f*** and s***.",
        "홍**씨와 김**씨는 010-****-1234로 전화했다.",
        "The file_name_here and my_other_name differ by _ alone.",
        "기간은 3~5년, 비율은 10~20%, 좋아요~~ 정말~~ 그렇다.",
        "It cost US$5 or 6$.",
        "If a<b and c>d then x <5 and y> 6.",
        "He sayed [sic] it in [1998](roughly), [단독](종합).",
        "Item [3] and [^4] have no list.",
        r"It is in C:\Users\me and \\server\share.",
        "R&D; and Q&A; grew.",
        "The ``old'' and `new' bridge stand.",
        "The <table> element and the <section> one are old.",
        "[Update]: the bridge fell.",
        "[1] The bridge fell in 1998.",
    ],
)
@pytest.mark.parametrize("indent", ["", "    ", "\t"])
def test_plain_text_loses_nothing(sentence, indent):
    assert read(f"It rained.\n\n{indent}{sentence}") == [("It rained.",), (sentence,)]


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        (f'It [fell]({A} "Title"). It rose.', [("It fell.", A), ("It rose.",)]),
        (f"It [fell][f] in [May].\n\n[F]: {A}\n[may]: <{B}>", [("It fell in May.", A, B)]),
        (f'It <a href="{A}?p=1&amp;q=2">fell</a>.', [("It fell.", f"{A}?p=1&q=2")]),
        (f"[It fell. It rose.]({A}) It stood.", [("It fell.", A), ("It rose.", A), ("It stood.",)]),
        (f"It [fell]({A}_(river)).", [("It fell.", f"{A}_(river)")]),
        (f"It fell (<{A}>). It rose {B}. It stood.", [("It fell.", A), ("It rose.", B), ("It stood.",)]),
        (f"It fell. {A} It rose. (Source: {B}, {C})", [("It fell.", A), ("It rose.", B, C)]),
        (f"It fell.\n{A}\n\nIt rose.\n\nSource: [Gazette]({B})", [("It fell.", A), ("It rose.", B)]),
        ("The firm owns www.a.org.", [("The firm owns www.a.org.", "https://www.a.org")]),
        (f"The form is at {A}.", [(f"The form is at {A}.", A)]),
        (f"신청은 {A}에서 받는다.", [(f"신청은 {A}에서 받는다.", A)]),
        (f"It fell. ([Gazette]({A})) It rose.[1]({B})", [("It fell.", A), ("It rose.", B)]),
        (f"It fell ([a.org]({A})). It rose [[2]]({B}).", [("It fell.", A), ("It rose.", B)]),
        (f"Tolls rose to [45]({A}). [12]({B}) left.", [("Tolls rose to 45.", A), ("12 left.", B)]),
        (f"It fell. ([Tolls rose 5%]({A}))", [("It fell.",), ("(Tolls rose 5%)", A)]),
        (f"It fell.[^a] It rose[^b].\n\n[^a]: {A}\n[^b]: <{B}>", [("It fell.", A), ("It rose.", B)]),
        (f"It fell. [1] It rose [2, 3].\n\n[1] {A}\n[2] {B}\n[3] {C}", [("It fell.", A), ("It rose.", B, C)]),
        (f"It fell [1-3].\n\n# Sources\n\n1. {A}\n2. {B}\n3. {C}", [("It fell.", A, B, C)]),
        (f"It fell [1], [2]–[3].\n\n[1] {A}\n[2] {B}\n[3] {C}", [("It fell.", A, B, C)]),
        (f"It fell.[^1], [^2] It rose.\n\n[^1]: {A}\n[^2]: {B}", [("It fell.", A, B), ("It rose.",)]),
        (f"It fell.[1][2]\n\n[1]: {A}\n[2]: {B}", [("It fell.", A, B)]),
        (rf"It fell \[1\].{chr(10) * 2}1. Gazette, {A}", [("It fell.", A)]),
        (f"It fell.¹ It has 5 m².\n\n¹ {A}\n\n² {B}", [("It fell.", A), ("It has 5 m².",)]),
        (
            f"무너졌다.[1] 다시 섰다.\n\n참고문헌\n[1] 국토부, 「교량이 늘었다」, {A}",
            [("무너졌다.", A), ("다시 섰다.",)],
        ),
        (
            f"It fell.<!-- from {A} --> It rose.<!-- Source: minutes -->",
            [("It fell.", A), ("It rose.", "Source: minutes")],
        ),
        (f"| Tolls | 5[^1] |\n| Buses | [6]({B}) |\n\n[^1]: {A}", [("Tolls | 5", A), ("Buses | 6", B)]),
        (f"It fell.[^1] It rose.[^2]\n\n[^1]: {A}\n[^2]: Ibid., p. 4.", [("It fell.", A), ("It rose.", A)]),
        (f"It fell. [Jane Roe]({A})\nresigned.", [("It fell.",), ("Jane Roe resigned.", A)]),
        (f"It fell [1].\n\nSources used:\n\n1. Gazette.\n\n{A}", [("It fell.", A)]),
        (f"It fell [1].\n\n1. Tolls doubled. {A}", [("It fell.", A), ("Tolls doubled.", A)]),
        (f"It fell.¹\n\n1 {A}", [("It fell.", A)]),
        (f"무너졌다.1) 섰다2).\n\n1) {A}\n2) {B}", [("무너졌다.", A), ("섰다.", B)]),
        (f"It fell.\n\n| a | 5 |\n| b | 6 |\n\nSource: {A}", [("It fell.",), ("a | 5", A), ("b | 6", A)]),
        (f"It fell.[^1]\n\n[^1]: [Tolls rose]({A}).", [("It fell.", A), ("Tolls rose.", A)]),
        (f"It fell.* It rose†.\n\n* Source: {A}\n\n† {B}", [("It fell.", A), ("It rose.", B)]),
        (f"It fell.* It rose.**\n\n*{A}\n**See {B}", [("It fell.", A), ("It rose.", B)]),
        (f"It fell\\*.\n\n\\* Tolls doubled. {A}", [("It fell.", A), ("Tolls doubled.", A)]),
        (f"A 5* inn fell.\n\n* It [rose]({A}).", [("A 5* inn fell.",), ("It rose.", A)]),
        (f"It fell*.\n\n* It [rose]({A}).\n* It stood.", [("It fell*.",), ("It rose.", A), ("It stood.",)]),
        (f"It fell.[a] It rose [b].\n\n[a] {A}\n[b] Gazette, {B}", [("It fell.", A), ("It rose.", B)]),
        (f"It fell.[a][b]\n\n[a]: {A}\n[b]: {B}", [("It fell.", A, B)]),
        ("It was “[a] disgrace”.\n\n- [x] Gazette", [("It was “[a] disgrace”.",), ("Gazette",)]),
        (f"무너졌다【1】. 섰다.［2］\n\n【1】{A}\n［2］ {B}", [("무너졌다.", A), ("섰다.", B)]),
        (f"It fell【1†L4-L9】.\n\n[1] {A}", [("It fell.", A)]),
        (f"It fell [1]. It rose [2].\n\n[1] {A} [2] Gazette, {B}", [("It fell.", A), ("It rose.", B)]),
        (f"It fell [2].\n\nSources: [1] {A}; [2] {B}\n\nIt rose.", [("It fell.", B), ("It rose.",)]),
        (f"It fell [2].\n\n**References:** 1. {A} 2. Gazette, 2020.", [("It fell.", "Gazette, 2020.")]),
        (
            f"It fell [1]. It rose [2].\n\n## References\n\n| No. | Title | Link |\n|---|---|---|\n"
            f"| 1 | Bridge falls in storm | {A} |\n| 2 | Marlow Gazette | 3 May 2024 |",
            [("It fell.", A), ("It rose.", "Marlow Gazette, 3 May 2024")],
        ),
        (f"It fell [1].\n\n| Ref | Source |\n|---|---|\n| [1] | [Gazette]({A}) |", [("It fell.", A)]),
        ("It fell [1].\n\n| 1 | Seoul | 450 |", [("It fell [1].",), ("1 | Seoul | 450",)]),
        ("It [fell](https://www.google.com/url?q=https://a.org/x&sa=D).", [("It fell.", A)]),
    ],
)
def test_a_citation_belongs_to_its_sentence(draft, expected):
    assert read(draft) == expected


@pytest.mark.parametrize(
    "note",
    [
        "Annual Report 2023, p. 4.",
        "Marlow Gazette",
        "Interview with the mayor, 3 May 2024.",
        "Roe, J. (2020). Why bridges are failing. Oxford Press.",
        "Roe JA, Poe B. Tolls reduced traffic in cities. J Transp. 2020;12:1-5.",
        "Jane Roe, “The bridge was closed,” Gazette, May 3, 2020.",
        "See minutes.pdf.",
        "The harbour statistics for 2023, p. 4.",
        "자세한 내용은 보고서 참조.",
        "As reported by the Gazette, 3 May 2024.",
        "Reuters, 3 May 2024.",
        "OECD (2021)",
        "Marlow Council, Bridge Survey, 2nd ed. (London: Penguin, 2020), pp. 45–67.",
        "Roe, J. (2020). Why bridges fail. Transport Policy, 12, 45–67.",
        "E-mail from Jane Roe, 3 May 2024.",
        "Author's calculation from council data.",
        "통계청, 2023년 인구주택총조사.",
        "연합뉴스, 2024. 5. 3.",
        "국토교통부, 「2023년 교량 현황」, 12쪽.",
    ],
)
def test_a_note_that_only_names_a_source_is_no_claim(note):
    assert read(f"It fell.[^1]\n\n[^1]: {note}") == [("It fell.", note)]


@pytest.mark.parametrize(
    "said",
    [
        "The figure excludes tax.",
        "Tolls doubled in 2020.",
        "Up 5% on the year.",
        "Buses use it daily.",
        "The report blames the mayor.",
        "Tolls rise in May 2030.",
        "Population, 2020: 5400",
        "Mayor resigns after audit, 2021.",
        "The bridge reopens in May 2025.",
        "Twelve dead, 2019.",
        "Opening date: 3 May 1998.",
        "Opened 3 May 1998.",
        "Completion, May 1998, Marlow.",
        "“We never agreed to this.”",
        "Architect: Jane Roe.",
        "Jane Roe, Mayor of Marlow, 1998–2004.",
        "Longest span in Europe, 2020.",
        "Length 450 m (council data).",
        "개통일: 1998년 5월 3일.",
        "1998년 개통, 국토부 자료.",
        "Roe (2020), however, found the opposite.",
        "부가세는 제외했다.",
        "2020년 기준 국내 최대 규모.",
        "보고서는 시장의 책임을 지적.",
    ],
)
def test_a_note_that_asserts_something_is_checked_after_its_sentence(said):
    assert read(f"It fell.[^1]\n\n[^1]: {said}") == [("It fell.",), (said,)]
    draft = f"It fell.[^1] It rose.\n\n[^1]: {said} See {A}"
    assert read(draft) == [("It fell.", A), ("It rose.",), (said, A)]
    assert draft_sentences(draft)[-1].claim.context == "It fell."


def test_a_list_of_references_is_cited_and_not_checked_but_what_follows_it_is():
    draft = f"It fell.\n\nSources:\n- [Gazette]({A})\n- {B}\n- Tolls rose last year.\n\nThe mayor wept."
    assert read(draft) == [("It fell.",), ("Tolls rose last year.",), ("The mayor wept.",)]
    assert [citation.url for citation in draft_citations(draft)] == [A, B]


@pytest.mark.parametrize(
    "entry",
    [
        f"Council approves bridge repairs. Marlow Gazette, 3 May 2024. {A}",
        f"Tolls rose 5%, says mayor - BBC, {A}",
        f"Marlow Gazette: Why the bridge was closed {A}",
        f"Jane Roe, The bridge that nobody wanted, Gazette, 2024, {A} (accessed 3 May 2024)",
        f"[Tolls rose again]({A}).",
        f"항구 다리 보수비가 두 배로 늘었다, 연합뉴스, 2024. 5. 3. {A}",
    ],
)
def test_a_headline_in_a_list_of_references_is_no_claim(entry):
    assert read(f"It fell [1].\n\nReferences\n\n1. {entry}") == [("It fell.", A)]


@pytest.mark.parametrize(
    ("heading", "said", "rest"),
    [
        ("Sources", "Tolls doubled.", A),
        ("Sources", "Tolls doubled.", f"See Gazette, {A}"),
        ("Sources", "Opening date: 3 May 1998.", f"Gazette, {A}"),
        ("Notes", "Tolls doubled.", f"Gazette, {A}"),
    ],
)
def test_a_statement_among_the_references_is_checked(heading, said, rest):
    assert read(f"It fell [1].\n\n{heading}\n\n1. {said} {rest}") == [("It fell.", A), (said, A)]


@pytest.mark.parametrize(
    ("after", "said"),
    [
        (f"Tolls doubled under [Jane Roe]({B}).", "Tolls doubled under Jane Roe."),
        (f"- Tolls doubled under [Jane Roe]({B}).", "Tolls doubled under Jane Roe."),
        (f"Tolls doubled ({B}).", "Tolls doubled."),
        (f"[Tolls doubled]({B}).", "Tolls doubled."),
        (f"Key points so far\n\n- Tolls doubled {B}", "Tolls doubled"),
    ],
)
def test_the_story_that_goes_on_after_a_list_of_references_is_checked(after, said):
    assert read(f"It fell.\n\nSources:\n- {A}\n\n{after}")[-1] == (said, B)


def test_html_blocks_read_like_the_markdown_that_means_the_same():
    html = f"""<h2 id="top">Bridge news</h2>
        <div class="lead"><p>It fell</p><p>It <a href="{A}">rose</a>.</p></div>
        <script>var tolls = 5;</script><iframe src="{C}" allowfullscreen></iframe>
        <ul>
          <li><p>One span</p></li>
          <li>Two piers</li>
        </ul>
        <table>
          <thead><tr><th>Kind</th><th>Count</th></tr></thead>
          <tbody><tr>
            <td>Buses</td>
            <td>450</td>
          </tr></tbody>
        </table>
        <details open><summary>More</summary>It stood.</details>"""
    markdown = f"## Bridge news\n\nIt fell\n\nIt [rose]({A}).\n\n- One span\n- Two piers\n\n"
    markdown += "| Kind | Count |\n|---|---|\n| Buses | 450 |\n\nMore\n\nIt stood."
    assert read(html) == read(markdown) and as_it_reads(html) == as_it_reads(markdown)
    assert [block.kind for block in blocks_of(html)] == [block.kind for block in blocks_of(markdown)]
    assert len(table_headers(html)) == 1
    for at, sentence in enumerate(draft_sentences(html)):
        assert read(without_sentence(html, sentence.span)) == read(html)[:at] + read(html)[at + 1 :]


def test_an_author_and_a_year_cite_the_one_entry_that_has_both():
    said = [
        "It fell (Roe 2020; Poe et al., 2019, p. 4).",
        "Roe (2021) agreed.",
        "Roe left in 2020.",
        "섰다(김철수, 2020).",
    ]
    entries = [
        f"Roe, J. (2020). Bridges. {A}",
        f"Poe, B., & Doe, C. (2019). Buses. {B}",
        f"김철수 (2020). 교량. {C}",
    ]
    assert read("\n\n".join([*said, "References", *entries])) == [
        (said[0], A, B),
        (said[1],),
        (said[2],),
        (said[3], C),
    ]


def test_a_tables_header_is_known_through_its_markup():
    draft = "| **Year** | Tolls |\n|---|---|\n| 2020 | 5 |"
    assert table_headers(draft) == {draft_sentences(draft)[0].span}


@pytest.mark.parametrize(
    ("draft", "rest"),
    [
        (f"One. **[Gone]({A})**.[^1] Two.\n\n[^1]: {B}", f"One. Two.\n\n[^1]: {B}"),
        ("**Gone. Two.** Three.", "**Two.** Three."),
        (f"[One. Gone.]({A}) Two.", f"[One.]({A}) Two."),
        ("One.[^1] Two.\n\n[^1]: Gone and closed.", "One. Two."),
        ("| a | 1 |\n| Gone | 2 |\n| c | 3 |", "| a | 1 |\n| c | 3 |"),
    ],
)
def test_a_removed_sentence_takes_its_own_markup_along_and_no_other(draft, rest):
    (gone,) = (sentence for sentence in draft_sentences(draft) if "Gone" in sentence.claim.text)
    assert without_sentence(draft, gone.span) == rest


@pytest.mark.parametrize(
    ("words", "stored"),
    [
        ("The bridge carries 450 buses.", f"The **bridge** carries [450 buses]({A}).[^1]"),
        (
            "The old bridge carries 900 buses a day.",
            f"The old **bridge** carries [900 buses a day]({A}).[^1]",
        ),
        (f"It [fell]({C}).", f"It [fell]({C})."),
    ],
)
def test_a_reworded_sentence_keeps_its_markup(words, stored):
    draft = f"The **bridge** carries [900 buses]({A}).[^1]" + (rest := f" It rose.\n\n[^1]: {B}")
    assert with_wording(draft, draft_sentences(draft)[0].span, words) == stored + rest


SENTENCES = [
    "The **{0}** bridge fell.",
    "The [{0} bridge](https://a.org/{0}) rose.",
    "The {0} mayor wept.[^1]",
    "The {0} toll doubled [2].",
    "*The {0} ferry sank.*",
    "The {0} road closed. (https://b.org/{0})",
    "{0} 다리는 **1998년**에 열렸다.[^1]",
]
NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel"]


@pytest.mark.parametrize("seed", range(40))
def test_edits_and_merges_leave_every_other_sentence_with_its_citations(seed):
    chance = random.Random(seed)
    body = "".join(chance.choice(SENTENCES).format(n) + chance.choice([" ", "\n\n", "\n\n- "]) for n in NAMES)
    draft = f"---\ntitle: x\n---\n\n{body}Done.\n\n[^1]: {B}\n\n[2]: {C}"
    before, spans = read(draft), [sentence.span for sentence in draft_sentences(draft)]
    assert "".join("".join(draft[a:b].split()) for a, b in stored_pieces(draft)) == "".join(draft.split())

    gone, changed = chance.sample(range(len(NAMES)), 2)
    words = chance.choice([before[changed][0].replace(" ", " new ", 1), "Nothing stayed.", "Go."])
    theirs, mine = without_sentence(draft, spans[gone]), with_wording(draft, spans[changed], words)
    reworded = [(words, *each[1:]) if at == changed else each for at, each in enumerate(before)]
    assert read(theirs) == before[:gone] + before[gone + 1 :]
    assert read(mine) == reworded
    if abs(gone - changed) > 1:
        assert read(merge_texts(draft, theirs, mine, {})) == reworded[:gone] + reworded[gone + 1 :]
