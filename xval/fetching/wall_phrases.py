"""What sites say, in English and Korean, when they show something other than the page.

Wordings differ without end, so a notice is known by its parts: it speaks to the reader, it reports nobody's words,
and it has the words of one cause. Each alternative below stands for a whole family of sentences.
"""

import re

from xval.core.citing.unavailable import Unavailable

_PAGE = "(?:(?:web ?)?page|article|story|post|content|url|link|resource)"
_THING = f"(?:{_PAGE}|document|file|item|report|piece|entry|area|section)"
_KOREAN_THING = "(?:페이지|기사|게시물|게시글|글[이은을입 ]|문서|파일|콘텐츠|컨텐츠|뉴스|주소|URL|포스트)"
_POLITE = r"(?:니다|니까|[에예세어아해네나가]요|십시오)\W*$"
_ORDER = (
    r"^\W*(?:subscribe|sign|log|register|create|join|become|unlock|upgrade|get|start|buy|purchase|continue|keep|read"
    r"|select|choose|want|to|enable|turn|accept|verify|complete|press|enter|try|go|return|check|use|click|enjoy|cancel|support|save)\b"
)


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


TO_THE_READER = _any(r"\b(?:you|your|we|our|us|please|sorry|oops)\b", _ORDER, _POLITE)
ABOUT_ITSELF = _any(
    rf"\b(?:this|that|the requested) (?:\w+ )?(?:{_THING}|(?:web)?site|app|domain|account)\b",
    r"\b(?:no|not have an?) (?:page|article)\b",
    r"^the (?:page|content|(?:web)?site)\b|^this is an? |^(?:a subscription|(?:the )?full text) is |^it's available",
    r"^(?:[^\s가-힣]+ ){0,6}[^\s가-힣]+$",  # a few words, as on a sign
    r"^(?=.*[가-힣]).{1,24}$(?<!다)(?<!다\.)",  # a label, and no sentence of an article
)
REPORTED = _any(
    r"^\W?[\"“'‘]|\b(?:said|says|told|wrote|reported|announced|according to)\b|\bin (?:19|20)\d\d\b",
    r"\bon (?:\d{1,2} (?-i:[A-Z])[a-z]{2}|(?-i:[A-Z])[a-z]+ \d{1,2}\b)|\d월 ?\d{1,2}일",
    r"(?<!save )(?<![\d.])[\d.]++ ?%(?! off| less| discount| ?할인)",
    r"밝혔|말했|전했|따르면|[다라]고 |[다라]는 |[^니]다\W*$",
)
FIGURE = re.compile(r"(?<![\w/.#-])(?!40\d|410)\d")  # which a report has, and a "not found" notice has not
# A notice about one of these is not about the page.
_SIDE_FEATURE = _any(
    r"comment|discussion|newsletter|video|podcast|player|\bmap\b|chart|embed|inbox|like this|more stories|bookmark",
    r"\b(?:save|share|gift|print|listen to) this|[1-9]\d* (?:more )?free \w+ (?:left|remaining)",
    r"댓글|의견|뉴스레터|영상|스크랩|북마크|추천|관련 ?기사|채널|이전 ?글|다음 ?글|첨부|후원|제보",
    r"^read more(?::| from| about)|read more from|not only|(?<!구독 )(?<!구독)(?<!이용 )신청[은을]|예약|예매",
)
THE_PAGE_ITSELF = _any(
    rf"\b(?:(?:read|rest of) (?:this|the(?: full| whole)?) {_THING}|to (?:continue|keep) reading|^this {_THING})",
    r"이 기사는|기사 전문|계속 ?읽",
)


def is_about_a_side_feature(sentence: str) -> bool:
    return bool(_SIDE_FEATURE.search(sentence)) and not THE_PAGE_ITSELF.search(sentence)


_WITHHELD = _any(
    r"\b(?:continue|keep|finish|carry on) reading(?! (?!th|with|for|by|and|now|you|please|sub|sign|log|at|on)\w)",
    r"\bto (?:continue|proceed|read on|keep reading)\b(?! the| your| our)",
    r"\bto (?:read(?: more| it)?|access|view)\W*$|\bfree preview",
    rf"\b(?:buy|purchase|rent) (?:access to )?this {_THING}",
    rf"\b(?:read|view|see|access|unlock|finish)\b.{{0,20}}\b(?:this|the (?:full|whole|entire|complete)) "
    rf"(?:\w+ )?(?:{_THING}|text)(?! \w+er\b)|\bread more\b",
    rf"\b(?:read|view|see|access|unlock|for) the (?:rest|remain)|\bthe (?:rest|remainder) of (?:this|the) {_THING}",
    r"\bavailable (?:only |exclusively )?to (?:\w+ )?(?:subscribers|members)|\bavailable exclusively to",
    rf"\bthis (?:\w+ ){{0,2}}{_THING}\b.{{0,40}}\b(?:only|exclusive|reserved|restricted|locked|requires"
    r"|is for|available(?! under| in | as ))",
    r"\bthis is an? (?:\w+ )?(?:preview|subscriber|member|premium|paid)|^\W*\w+[- ]only(?: \w+)?\W*$",
    r"\b(?:subscription|membership|log-?in|sign[- ]in|authentication|account) (?:is )?required\W*$",
    r"^please (?:log|sign) ?in\W*$|\bonly (?:\w+ )?(?:subscribers|members) can (?:read|see|view)",
    r"\b(?:reached|used|hit)\b.{0,30}\blimit|\bfree (?:articles?|stories)",
    r"\byou (?:must|need to) (?:log|sign|(?:be|have) (?:an? )?(?:\w+ )?(?:logged|signed|regist|subscri|member|acc))",
    r"already an? (?:\w+ )?(?:subscriber|member)\W+(?:sign|log)[ -]?in",
    r"(?:읽|보시?|열람하시?|이용하시?)으?시?려면|계속 ?(?:읽|보)|이어서? ?(?:읽|보)|끝까지"
    r"|전문(?![가-힣]{2})(?![가적직대])|(?:나머지|남은|전체|이후) ?(?:내용|기사)",
    r"(?:가입|구독|결제|로그인).{0,12}(?:읽을 수|기사 전체)",
    rf"전용(?:입|이에| ?(?:{_KOREAN_THING}|서비스|게시판|공간|메뉴|자료)|\W*$)",
    rf"(?:회원|멤버|구독자|독자)(?:(?:에게|님)?만|에게 ?(?:제공|공개))|(?:유료|프리미엄) ?{_KOREAN_THING}"
    rf"|무료.{{0,20}}(?:모두|초과|소진)",
    r"(?:로그인|구독|결제)[이을]? ?(?:필요|후|하셔야|해야|하신 후)|로그인 ?해 ?주|이미 구독",
)
_PAYING = _any(
    r"subscri|\bmembers?(?:hip)?\b|premium|\bpa(?:y|id)\b|purchase|\bbuy\b|upgrade|unlock|\btrial\b|[$£€] ?\d",
    r"\b(?:article|monthly|reading) limit|(?:limit of|out of|your|no|0) (?:\d+ )?free (?:articles?|stories|preview)",
    r"exclusively to",
    r"구독|유료|결제|프리미엄|멤버십|이용권|무료 ?기사",
)
_SIGNING_IN = _any(
    r"\b(?:sign|log)(?:ged|ed)?[ -]?(?:in|on|up)\b|\bregist(?:er|ration)|\baccount\b|authenticat"
    r"|로그인|회원|멤버"
)
_GONE = _any(
    r"(?:not|n't|unable to|no longer|never)(?: seem to| be| been| longer)* (?:found|find|locate|exist"
    r"|available|displayed)",
    r"\b(?:re)?moved\b|deleted|taken down|no longer|out of date|unpublished|expired|unavailable|missing"
    r"|broken|\bgone\b|nowhere|\bno \w+ (?:was )?found",
    r"찾을 수가? 없|찾지 못|존재하지 않|삭제(?:되|된|됐)|중단 ?(?:된|되)|만료|잘못 ?입력|잘못된 ?(?:주소"
    r"|경로|요청|페이지)|잘못되|비공개|더 이상|[이가] 없|없는",
)

# Each cause has its ways of being said, and each way needs all of its parts. The first cause that fits is taken.
NOTICES: list[tuple[Unavailable, list[re.Pattern[str]]]] = [
    (
        Unavailable.BOT_CHECK,
        [
            _any(
                r"\byou(?:'re| are| were| m\w+ be) (?:not )?(?:a )?(?:real person|robot|bot|human)\b",
                r"(?:complete|solve|enter|type|pass|fill)\b.{0,24}(?:captcha|puzzle\W*$)|captcha (?:below|required)",
                r"(?:make sure|verify|confirm) (?:that )?(?:a|this is a) human|sent too many requests",
                r"\bare you (?:a )?(?:human|robot|bot)|(?:checking|verifying|review the security of) your "
                r"(?:browser|conn)",
                r"(?:unusual|suspicious|automated) (?:traffic|activity|requests|access|queries)|press (?:&|and) hold",
                r"(?:you|ip|request|access)\b.{0,30}\b(?:been|was|is) (?:\w+ )?(?:blocked|denied)|permission to access",
                r"complete the security check|characters you see|javascript and cookies to continue|url was rejected",
                r"로봇이 아|사람인지|사람임을|(?:비정상적인?|자동화된|과도한) ?(?:접근|접속|트래픽|요청"
                r"|검색)|자동 ?입력 ?방지",
                r"(?:보안 ?|그림의 )문자.{0,12}입력|접속자가 많아|보안 ?(?:정책|확인)",
                r"브라우저를 확인|(?:접근|접속|요청)이 .{0,8}(?:차단|제한|거부)",
            )
        ],
    ),
    (Unavailable.PAYWALL, [_WITHHELD, _PAYING]),
    (Unavailable.SIGN_IN, [_WITHHELD, _SIGNING_IN]),
    (
        Unavailable.SIGN_IN,
        [
            _any(
                r"password.protected|session has expired|is private\W*$|권한이 없|보호되어 있는 글",
                r"permission to (?:view|see|read) this|^you need (?:access|permission)",
            )
        ],
    ),
    (
        Unavailable.NEEDS_JAVASCRIPT,
        [
            _any(r"javascript|\bjs\b|ad.?blocker|자바 ?스크립트"),
            _any(r"enable|disable|require|need|turn|without|support|available|활성화|필요|켜|허용|지원|사용"),
        ],
    ),
    (
        Unavailable.NEEDS_JAVASCRIPT,
        [
            _any(r"browser|브라우저"),
            _any(
                r"unsupported|(?:not|n't|longer) support|out.?(?:of.)?date|upgrade|update|modern|지원[하되]지|업데이트"
            ),
        ],
    ),
    (
        Unavailable.COOKIE_WALL,
        [
            _any(r"cookie|쿠키"),
            _any(r"to (?:continue|proceed|read|access|view)|must|require[ds]|disabled|려면|[해셔]야"),
        ],
    ),
    (
        Unavailable.SITE_ERROR,
        [
            _any(
                r"(?:site|service|we(?:'re| are))\b(?! was| closed).{0,25}\b(?:down\b|unavailable|maintenance)",
                r"something went wrong|(?:서비스|시스템|사이트|서버|페이지|현재).{0,12}점검 ?중|^점검 ?중",
                r"error (?:has )?occurred|error establishing|available in your (?:country|region)|오류가 발생",
            )
        ],
    ),
    (
        Unavailable.DEAD_LINK,
        [_any(rf"\b{_PAGE}\b|\b(?:file|document) |you(?:'re| are| were) looking|{_KOREAN_THING}"), _GONE],
    ),
    (
        Unavailable.DEAD_LINK,
        [
            _any(
                r"^\W*(?:not found|nothing (?:was )?found|(?:there(?:'s| is) )?nothing (?:to see )?here)|잘못된 접근",
                r"we (?:looked|searched) everywhere|^no results found|does not have an article with|^doi not found",
                r"^\W*(?:(?:error|code|http)\W+)*404\b(?: error| not found)?\W*$",
                r"domain\b.{0,40}\b(?:for sale|parked|expired)|buy this domain|(?:account|site) has been suspended",
            )
        ],
    ),
]
CUTTING = (Unavailable.PAYWALL, Unavailable.SIGN_IN)  # these may follow a teaser


def _whole(*patterns: str) -> re.Pattern[str]:
    return _any(rf"\W*(?:(?:sorry|oops|error|40\d)\W+)*(?:{'|'.join(patterns)})\W*")


# Each is the whole of a title, or of a main heading.
HEADINGS = {
    Unavailable.BOT_CHECK: _whole(
        r"just a moment|one moment(?:, please)?|one more step|attention required|access denied|forbidden",
        r"(?:security|robot|bot|browser) (?:check(?:point)?|verification)|human verification|(?:re)?captcha",
        r"pardon our interruption|request (?:rejected|blocked)|too many requests|client challenge|ddos.guard",
        r"verification required|rate limit exceeded|checking .{0,30}(?:browser|connection).{0,12}",
        r"잠시만 기다[리려].{0,6}|보안 ?(?:확인|검사)|접[근속] ?(?:차단|거부|제한)(?: 안내)?",
    ),
    Unavailable.DEAD_LINK: _whole(
        r"(?:http )?(?:404|410)(?: error| page| 오류| 에러)?|no such page|not found",
        rf"{_THING} (?:unavailable|not found|removed|deleted|missing|gone|not available|no longer available)",
        r"\w+ not (?:found|available)",
        rf"{_KOREAN_THING}(?:[을를] 찾을 수)? 없음",
    ),
    Unavailable.PAYWALL: _whole(
        r"paywall|(?:premium|subscriber|members?)[- ](?:content|exclusive)",
        r"subscribe(?: now| today| to [\w ]{1,30})?|구독 ?(?:안내|신청|하기)",
    ),
    Unavailable.SIGN_IN: _whole(
        r"(?:member |user |account )?(?:sign|log)[ -]?(?:in|on)(?: to [\w ]{1,30}| or (?:sign up|register))?",
        r"welcome back|single sign.on|unauthori[sz]ed|(?:통합 ?|회원 ?)?로그인",
    ),
    Unavailable.COOKIE_WALL: _whole(
        r"before you continue.{0,40}|(?:we (?:value|care about|respect) )?your privacy(?: choices| settings| matters)?",
        r"(?:cookie|privacy) (?:consent|settings|preferences|wall)|consent(?: required)?|we use cookies",
        r"쿠키 ?(?:사용 ?)?(?:동의|설정|안내)|.{0,30}(?:계속|이동)하기 전에",
    ),
    Unavailable.NEEDS_JAVASCRIPT: _whole(r"loading|로딩 ?중|불러오는 중"),
    Unavailable.SITE_ERROR: _whole(
        r"(?:50\d\W+)?(?:internal server error|bad gateway|service (?:temporarily )?unavailable)|error",
        r"(?:site )?(?:under |down for )?maintenance|we'll be (?:right )?back(?: soon)?|welcome to nginx",
        r"오류|(?:서비스|시스템) ?점검 ?(?:안내|중)",
    ),
}

A_RATE = _any(r"free trial|[$£€][\d.]+ ?(?:a|per|/) ?(?:week|month|year)|월 ?[\d,]+원")

# These also stand around a page that is all there, so they name the cause only where it has no text.
BANNERS = {
    Unavailable.PAYWALL: _any(
        r"already an? (?:\w+ )?(?:subscriber|member)|\bsubscribe (?:now|today|for)|(?:unlimited|full) (?:\w+ )?access",
        A_RATE.pattern,
        r"^subscribe$|구독하기|구독 ?신청|무제한|이용권",
    ),
    Unavailable.COOKIE_WALL: _any(
        r"\b(?:we|our|this (?:web)?site)\b.{0,200}\bcookies|^(?:accept|reject|allow) all|쿠키.{0,30}(?:사용|동의)"
    ),
}

# The button of a page that asks for consent, and what such a page talks about.
ACCEPTS = _any(r"\b(?:accept|agree|consent|allow)|동의|수락")
OF_CONSENT = _any(
    r"cookie|tracking|advertis|\bads?\b|consent|personal data|subscri|(?:a|per) month|쿠키|광고|개인정보|구독"
)

# With `TO_THE_READER`: the site speaking to its visitor about itself.
ABOUT_THE_SITE = _any(
    r"cookie|consent|privacy|browser|javascript|subscri|account|password|(?:sign|log)[ -]?in|home ?page|\bpage\b",
    r"\burl\b|address|\blink|search|journalism|\b(?:this|our|the) (?:web)?site\b|\bads?\b|advertis|any ?time|try again",
    r"(?:full|unlimited|digital) access|\bplan\b|\baccept|chrome|firefox|internet explorer|크롬",
    r"쿠키|개인정보|브라우저|스크립트|구독|계정|비밀번호|로그인|페이지|주소|검색|홈으로|고객센터|문의|불편"
    r"|죄송|다시|동의",
)
SMALL_PRINT = _any(
    r"©|ⓒ|copyright|all rights reserved|registered (?:in|office)|\b(?:ray|reference|incident|request|support) (?:id|#)",
    r"^\W*(?:loading|redirecting|please wait|로딩|불러오는|잠시만)|무단 ?전재|등록 ?번호|대표 ?전화|발행인",
    r"^\{\{.*\}\}$",  # a template that a script has yet to fill
)

# Only on the challenge pages of these services, and not on the pages that they let through.
CHALLENGE_MARKUP = re.compile(
    r"cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha|Incapsula incident"
    r"|_Incapsula_Resource\?\w+=\d|sec-if-cpt|awsWafCookie|anubis_challenge|validateCaptcha"
)

# A part of the address that a redirect led to.
PLACES = {
    cause: re.compile(rf"(?:^|/)(?:{names})(?:$|[/.])", re.IGNORECASE)
    for cause, names in {
        Unavailable.DEAD_LINK: "404|(?:page[-_]?)?not[-_]?found|error(?:404|page)?",
        Unavailable.SIGN_IN: "log[-_]?[io]n(?:form)?|sign[-_]?in|sso|auth|oauth2?|authorize|authwall|register",
        Unavailable.PAYWALL: "subscribe|subscriptions?|paywall",
        Unavailable.COOKIE_WALL: "(?:collect|cookie[-_]?)?consent|cookie[-_]?(?:wall|absent)|privacy[-_]gate",
        Unavailable.BOT_CHECK: "captcha|challenge|sorry|blocked",
    }.items()
}
