"""What a site shows in a page's place is named, and a real page is read, whatever it mentions."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import TRUE, numbered
from tests.web import article, page
from xval.core.citing.unavailable import Unavailable
from xval.fetching.walls import examine

LEAD = "The council voted on Monday to repair the Harbour Bridge, after two years of argument about the cost."
KOREAN = "시의회는 월요일 항구 다리를 보수하기로 의결했다. 비용을 둘러싼 논쟁이 2년 동안 이어진 끝이다."
BODY = "".join(f"<p>{sentence} {LEAD}</p>" for sentence in numbered(12))
PAID = '<script type="application/ld+json">{"isAccessibleForFree": false, "hasPart": {"cssSelector": ".paid"}}</script>'
LOGIN = '<form><label>E-mail</label><input><input type="password"><button>Go</button></form>'
OTHER_STORIES = "".join(f'<div><a href="/{n}">Story {n}</a><p>{LEAD}</p></div>' for n in range(8))

WALLS = {
    Unavailable.DEAD_LINK: [
        page(f"<h1>Page not found</h1><p>Sorry, we can’t find that page.</p>{OTHER_STORIES}"),
        page("<h1>Oops!</h1><p>The page you were looking for doesn't exist. Try the search box.</p>"),
        page("<p>It may have wandered off somewhere.</p>", "404 | The Marlow Courier"),
        page("<h2>Hmm.</h2><p>This article is no longer available.</p><p>Our archive goes back to 1990.</p>"),
        page("<p>The requested URL /news/4 was not found on this server.</p>"),
        "<html><h1>courier.example</h1><p>This domain is for sale! Make an offer of $500 or more.</p>",
        page(
            "<p>죄송합니다.<br>요청하신 페이지를 찾을 수 없습니다.</p><p>입력하신 주소가 정확한지 확인해 주세요.</p>"
        ),
        "<title>Courier</title><body class='error404'><h1>Man overboard</h1><p>Even the best captains get lost.</p>",
        "<meta name='prerender-status-code' content='404'><p>Die gesuchte Seite wurde leider entfernt.</p>",
        page(
            f"<h1>Marlow bridge</h1><p>The wiki does not have an article with this name.</p><p>{LEAD * 5}</p>",
            head='<meta name="robots" content="noindex,nofollow">',
        ),
        page("<div>언론사 요청에 의해 삭제된 기사입니다.</div>"),
        "<script>alert('존재하지 않는 게시물입니다.'); history.back();</script>",
    ],
    Unavailable.PAYWALL: [
        article(LEAD, LEAD, "Subscribe to continue reading.", "Already a subscriber? Sign in."),
        page(f"{BODY}<div><h2>This post is for paid subscribers</h2><a href='/s'>Subscribe</a></div>"),
        page(f"<p>{LEAD}</p><div role='dialog'><p>You’ve reached your limit of free articles.</p></div>"),
        page(f"<p>{LEAD[:-9]}…</p><div><p>Get unlimited access for $1 a week.</p></div>"),
        page(f"<p>{LEAD}</p><div class='paid'></div>", head=PAID),
        article(f"{LEAD} To read the full story, become a member."),
        page(
            f"<p>{LEAD}</p><div class='paywall'><h3>Support us</h3><p>Just $4 a month. Cancel anytime.</p></div>"
        ),
        page(f"<p>{LEAD}</p><h3>Continue reading</h3><p>Get full access for £1.</p>"),
        article(KOREAN, "이 기사는 유료회원 전용입니다.", "지금 구독하고 모든 기사를 읽어보세요."),
        article(LEAD, "Save 50% on a subscription to continue reading."),
        article(LEAD, "Subscribe to read the full story and get our daily newsletter."),
        page(f"<p>{LEAD}</p><footer><p>The rest of this story is for subscribers.</p></footer>"),
        article(LEAD, "Good journalism is worth it.", "<a href='/join'>Join from £2 a week</a>"),
        article(LEAD, "Full text is available to subscribers."),
        page(f"<p>{LEAD}</p><aside class='paywall'><p>Subscribe now for unlimited access.</p></aside>"),
        article(KOREAN, "지금 구독하고 첫 달 50% 할인으로 계속 읽어보세요."),
        article(KOREAN, "기사 전문을 보시려면 구독이 필요합니다."),
    ],
    Unavailable.SIGN_IN: [
        page(f"<h1>Sign in</h1>{LOGIN}<p>By continuing you agree to our terms.</p>"),
        f"<html><title>Portal</title><body>{LOGIN}<a href='/reset'>Forgot?</a>",
        f"<h1>Anmeldung</h1><p>Bitte melden Sie sich mit den Zugangsdaten an.</p>{LOGIN}",
        "<h1>Restricted</h1><p>You do not have permission to view this page.</p>",
        article(LEAD, "Create a free account to keep reading."),
        page(f"<p>로그인이 필요한 서비스입니다.</p>{LOGIN}"),
        article(KOREAN, "로그인 후 기사 전문을 보실 수 있습니다."),
        "<script>alert('회원만 열람하실 수 있습니다.'); location.href='/member';</script>",
    ],
    Unavailable.COOKIE_WALL: [
        "<title>Before you continue</title><h1>Before you continue to the Courier</h1><p>We use cookies and data to"
        f"</p><ul>{'<li>Measure audience engagement and statistics to understand how services are used</li>' * 8}</ul>",
        "<html><div id='consent'><p>We and our partners use cookies.</p><button>Accept all</button></div>",
        page(
            "<h1>Two ways to read</h1><p>Advertising cookies fund 200 journalists in 14 countries.</p>"
            "<button>I agree</button><p>An edition without tracking costs £3 per month.</p>"
        ),
        page("<p>To continue, you must accept cookies.</p>"),
        page("<p>사이트를 계속 이용하시려면 쿠키 사용에 동의해 주세요.</p><button>동의</button>"),
    ],
    Unavailable.BOT_CHECK: [
        "<title>Just a moment...</title><h1>courier.example</h1><noscript>Enable JavaScript and cookies to continue",
        "<html><iframe src='/_Incapsula_Resource?CWUDNSAI=2'>Request unsuccessful. Incapsula incident ID: 1</iframe>",
        "<p>Our systems have detected unusual traffic from your network.</p><p>Time: 2024-03-01 10:00</p>",
        "<h2>Please verify you are a human</h2><p>Reference ID 4711</p>",
        "<p>비정상적인 접근이 감지되어 이용이 제한되었습니다.</p><p>자동입력 방지문자를 입력해 주세요.</p>",
    ],
    Unavailable.NEEDS_JAVASCRIPT: [
        "<title>App</title><noscript>You need to enable JavaScript to run this app.</noscript><div id='root'></div>",
        "<title>Figures for 2024</title><nav><a href='/'>Home</a></nav><div>Loading…</div><script src='a.js'></script>",
        "<body><p>이 사이트를 이용하려면 자바스크립트를 활성화해야 합니다.</p>",
        page("<div id='app'></div>"),
        page("<h1>Unsupported browser</h1><p>Your browser is out of date. Please use Chrome or Firefox.</p>"),
        page("<h1>{{ story.title }}</h1><p>{{ story.body }}</p>"),
    ],
    Unavailable.NOTICE: [page("<h1>Hang tight</h1><p>We will be with you in a few seconds.</p>")],
    Unavailable.SITE_ERROR: [page("<h1>Sorry</h1><p>The site is down for maintenance until 4 pm.</p>")],
}

REAL = [
    article("The bridge is painted every seven years.", title="Maintenance"),
    article("Login is a village in Carmarthenshire.", title="Login"),
    article("Our website will be down for maintenance on 4 May.", title="Notice"),
    article("전자책은 회원만 이용할 수 있습니다.", "대출 기간은 14일입니다.", title="이용 안내"),
    page(f"<p>{LEAD}</p><p>Already a subscriber? Sign in.</p>", head=PAID.replace("false", "true")),
    f"<p>{LEAD}</p><footer><p>Subscribe to read more.</p></footer>",
    page("<h1>Jane Roe</h1><div>Mayor of Marlow</div>"),
    article("Wheelchair users cannot enter 40 of the city's 90 stations.", title="Access denied"),
    article("A CAPTCHA is a test that tells humans from bots. It was invented in 1997.", title="CAPTCHA"),
    article(LEAD, "Read more: Council to pay for new ferry"),
    article(LEAD, "We will pay the rest in June."),
    article(LEAD, "Registration required."),
    article("Our service was down for 3 hours on 3 May."),
    article("버스 전용 차로 통행료는 2,000원이며 카드로 결제합니다."),
    article(KOREAN, "신청은 누리집에서 로그인 후 가능합니다."),
    article(TRUE),
    article("Tolls ended in 2004."),
    article("다리는 1998년에 개통됐다."),
    page("<table><tr><th>Year<th>Buses<tr><td>1998<td>450</table>"),
    page(f"<p>{LEAD}</p><aside><h2>Sign in</h2><p>Sign in to continue.</p>{LOGIN}</aside>"),
    page(f"<h1>The bridge</h1><p>{LEAD}</p><div><h2>Log in</h2>{LOGIN}</div>"),
    article(
        LEAD, "Sign in to read and post comments.", "Subscribe to our newsletter and read more like this."
    ),
    article(KOREAN, "댓글을 작성하려면 로그인이 필요합니다."),
    article(LEAD, "Subscribe now for unlimited access."),
    page(f"<p>Subscribers only</p>{BODY}"),
    page(f"<p>{LEAD}</p><div class='paid'><p>{LEAD * 4}</p></div>", head=PAID),
    page(f"{BODY}<div class='modal' hidden>Subscribe to continue reading.</div>"),
    page(f"{BODY}<div role='dialog'>Subscribe to continue reading.</div>"),
    article("Readers were told to “Subscribe to continue reading”, and that the page could not be found."),
    article(
        LEAD, "“Verify you are human,” the council's site told voters on Monday.", title="Are you a robot?"
    ),
    page(
        f"<h1>404 Not Found</h1><p>{LEAD}</p><pre>The requested URL was not found.</pre>{BODY}",
        "404 Not Found",
    ),
    article(
        "The paper's paywall went up in 2019, and 404 readers had to sign in.",
        title="Access denied to 404 readers",
    ),
    article(
        "시청 누리집에는 이날 '페이지를 찾을 수 없습니다'라는 문구가 떴다. 유료회원 전용 기사도 열리지 않았다."
    ),
    article(LEAD, "This video is no longer available.", "Please enable JavaScript to view the chart."),
    page(f"<p>{LEAD}</p><div class='g-recaptcha'></div>"),
    page("<h1>Cookie policy</h1>" + "<p>We use cookies to remember your settings on this site.</p>" * 60),
    article("CAPTCHAs cost users 500 years a day.", LEAD),
    article(
        "A quarter of the pages are gone, a study found.", LEAD, title="Page not found: the web is rotting"
    ),
    article(KOREAN, "전문가들은 유료 도로가 늘어날 것으로 봅니다."),
    article("경찰은 비정상적인 접근이 감지돼 서버를 차단했다고 밝혔습니다."),
    f"<div class='post has-comments'><p>{LEAD}</p></div><script src='a.js'></script>",
    f"<div class='paywall'><p>{LEAD}</p><p>{LEAD}</p></div>",
    article("Missing hiker not found after 3 days, police say.", title="Missing hiker not found"),
]


def wall_in(html):
    return examine(html)[0]


@pytest.mark.parametrize(("cause", "html"), [(c, html) for c in WALLS for html in WALLS[c]], ids=lambda _: "")
def test_a_wall_is_named(cause, html):
    assert wall_in(html) == (cause, "")


@pytest.mark.parametrize("html", REAL, ids=lambda _: "")
def test_a_real_page_is_read(html):
    assert wall_in(html) is None


LONG = "".join(f"<p>{sentence} {LEAD}</p>" for sentence in numbered(40))


@pytest.mark.parametrize(
    ("html", "maybe_partial"),
    [
        (article(LEAD), True),
        (article(LEAD, "Jetzt abonnieren und weiterlesen."), True),
        (f"<p>{LEAD}</p><p>We would love you to stay.</p>", True),
        (page(LONG, head=PAID), True),
        (page(f"{LONG}<p>Subscribe to continue reading.</p>"), True),
        (page(f"{LONG}<p>{LEAD[:-9]}…</p>"), True),
        (page(LONG), False),
        (f"<h1>The bridge</h1><p>{LEAD}</p>", False),
    ],
    ids=lambda _: "",
)
def test_a_page_that_is_read_counts_as_whole_only_if_it_is_long_or_plain(html, maybe_partial):
    assert examine(html) == (None, maybe_partial)


@given(
    st.lists(
        st.sampled_from(
            ["<p>", "</p>", "<h1>", "<a href=x>", "<script>", "<td>", "</html>", "\0", "404", LEAD]
        )
    )
)
def test_any_markup_gets_an_answer(pieces):
    wall = wall_in("".join(pieces))
    assert wall is None or wall.cause in Unavailable
