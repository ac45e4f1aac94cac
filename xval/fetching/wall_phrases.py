"""What sites say, in English and Korean, when they show something other than the page.

A notice is a whole sentence that speaks to the reader. So the English patterns hold from a sentence's start, and
the Korean ones, where the verb comes last, up to its end. A report about such a notice matches neither.
"""

import re

from xval.core.unavailable import Unavailable

_OPENER = (
    r"(?:(?:(?:we're |we are |i'm )?(?:so |very )?sorry|(?:wh)?oops|uh.oh|hmm+|unfortunately|but|please|error|40\d"
    r"|it (?:looks like|seems(?: that)?|appears(?: that)?)|looks like|we're afraid|we apologi[sz]e)\W+)*"
)
_THING = (
    r"(?:web ?page|page|article|story|post|content|document|file|url|link|resource|item|report|piece|entry)"
)
_IT = rf"(?:this|that|the) (?:\w+ ){{0,2}}?{_THING}"
_YOURS = rf"(?:(?:this|that|the requested) {_THING}(?: \S*/\S*)?|{_IT} (?:that )?you\b[\w' ]{{1,40}}?)"
_READ = (
    r"(?:continue(?: reading)?|keep reading|(?:finish|carry on) reading|read (?:on|more|it)|proceed|unlock\b"
    rf"|(?:read|view|see|access|get(?: full)? access to) (?:this\b|the (?:rest|full|whole|entire|complete|{_THING})))"
)
_PAY = (
    r"(?:subscribe|become an? (?:\w+ )?(?:member|subscriber)|upgrade|purchase|buy|pay"
    r"|(?:start|get|choose|take out) (?:a|your) (?:\w+ )?(?:trial|subscription|plan))"
)
_SIGN_IN = (
    r"(?:(?:sign|log)(?:ged|ed)?[ -]?(?:in|on|up)|register|create (?:a|an|your) (?:free )?account|join)"
)
_FOR = r"(?:only )?(?:available |accessible |reserved |exclusive |restricted |open )?(?:only |exclusively )?(?:for|to)"
_IS = r"(?:입니다|이에요|예요|됩니다|합니다|습니다|세요|십시오|바랍니다|어요|해요|네요)"
_KOREAN_THING = "(?:페이지|기사|게시물|게시글|글|문서|파일|콘텐츠|컨텐츠|뉴스|자료|주소|URL|포스트)"
_KOREAN_REST = (
    "(?:기사|전문|본문|내용|콘텐츠|컨텐츠|나머지|계속|이어|끝까지|전체|페이지|게시물|게시글|글|자료)"
)
_KOREAN_READ = r"(?:[보볼읽]|열람|이용|확인|제공|공개)"


def _notice(english: list[str], korean: list[str]) -> re.Pattern[str]:
    return re.compile(rf"^\W*{_OPENER}(?:{'|'.join(english)})|(?:{'|'.join(korean)})\W*$", re.IGNORECASE)


def _to_read(action: str) -> list[str]:
    must = r"(?:you(?:'ll| will)? (?:must|need to|have to) (?:be )?)?"
    return [
        rf"{must}{action}\b.{{0,60}}?\b(?:to|and) {_READ}",
        rf"(?:in order |want )?to {_READ}.{{0,70}}?\b{action}\b",
    ]


# Each says that the page, or the rest of it, is withheld.
NOTICES = {
    Unavailable.BOT_CHECK: _notice(
        [
            r"(?:verify|verifying|confirm|prove|checking|making sure|let us know)(?: that| if)? you(?: are|'re) "
            r"(?:a |not a )?(?:human|robot|bot|real)",
            r"are you (?:a )?(?:human|robot|bot)\W*$",
            r"(?:we(?:'re| are) )?(?:checking|verifying) (?:your (?:browser|connection)|if the site connection)",
            r"\S+ needs to review the security of your connection",
            r"(?:we|our systems?)\b.{0,30}(?:detected|noticed|seen) (?:some )?(?:unusual|suspicious|automated)",
            r"(?:we|to continue|as you were browsing)\b.{0,80}\byou(?:'re| are| were| m\w+ be) (?:not )?"
            r"(?:a )?(?:robot|bot|human)\b",
            r"(?:complete|solve) the (?:security check|captcha|challenge)|press (?:&|and) hold",
            r"(?:enter|type) the characters you see|enable javascript and cookies to continue",
            r"(?:you have|you've|your (?:ip|request|access)\b.{0,30} ha(?:s|ve)) been (?:\w+ )?(?:blocked|denied)",
            r"access to this (?:page|site|website) has been (?:denied|blocked)|you don't have permission to access",
            r"request unsuccessful|the requested url was rejected|this website (?:is using|uses) a security service",
        ],
        [
            rf"(?:로봇이 아[님닙닌니]|사람인지|사람임을).{{0,30}}{_IS}",
            rf"(?:비정상적인?|자동화된|과도한) ?(?:접근|접속|트래픽|요청|검색).{{0,50}}{_IS}",
            rf"(?:자동 ?입력 ?방지|보안 ?문자|보안 ?확인|브라우저를 확인).{{0,40}}{_IS}",
            rf"(?:접근|접속|요청)이 (?:일시적으로 )?(?:차단|제한|거부)되었{_IS}",
        ],
    ),
    Unavailable.DEAD_LINK: _notice(
        [
            rf"{_YOURS}(?: (?:is|was|has|have|may|might|could|does|can|either|seems to|appears to))*"
            r"(?:(?:n't|'t| ?not| no longer)(?: be| longer| seem to)? (?:found|exists?|available|here|online|located)"
            r"| (?:been |be )?(?:moved|removed|deleted|taken down|withdrawn|unpublished|expired|unavailable"
            r"|missing|gone))",
            r"(?:we|i) (?:can ?not|can't|could ?not|couldn't|(?:are|were) unable to|didn't)(?: seem to)? "
            rf"(?:find|locate) (?:{_IT}|what you)",
            rf"(?:{_IT}|{_THING}) (?:(?:was |is )?not found|(?:could|can) ?(?:not|n't|'t) be found|does"
            r"(?: not|n't) exist)\W*$",
            r"not found\W*$|(?:there(?:'s| is) )?nothing (?:was found at this|(?:to see )?here\W*$)",
            r"(?:this|the) domain(?: name)?(?: \S+\.\S+)? (?:is|may be|has) (?:for sale|parked|expired)"
            r"|buy this domain",
            r"this (?:account|site|website|blog) has been (?:suspended|deleted|archived or suspended)",
        ],
        [
            rf"{_KOREAN_THING}.{{0,30}}(?:찾을 수(?:가)? 없|찾지 못했|존재하지 않){_IS}",
            rf"{_KOREAN_THING}[이가은는] (?:이미 )?(?:없|삭제되었|삭제됐|삭제 ?또는 이동되었){_IS}",
            rf"(?:삭제된|삭제되었거나|존재하지 않|중단 ?된|만료된|잘못된|없는|비공개).{{0,30}}{_KOREAN_THING} ?{_IS}",
        ],
    ),
    Unavailable.PAYWALL: _notice(
        [
            *_to_read(_PAY),
            rf"(?:the (?:rest|remainder) of )?{_IT} is {_FOR} (?:[\w+]+ ){{0,3}}(?:subscribers|members)",
            rf"{_IT} (?:is (?:locked|behind (?:a|our|the) paywall)|requires an? (?:\w+ )?(?:subscription|membership))",
            r"this is an? (?:(?:subscriber|member)s?[- ](?:only|exclusive)|premium|paid|(?:free )?preview of)",
            r"(?:subscriber|member)s?[- ]only(?: content| story| article)?\W*$",
            r"(?:a |an active )?subscription (?:is )?required|only (?:\w+ )?subscribers can (?:read|view|access)",
            r"you(?:'ve| have) (?:now )?(?:reached|read|used|hit|run out of)\b.{0,50}(?:limit|free "
            r"(?:articles?|stories))",
            r"(?:continue|keep) reading\b.{0,40}(?:subscri|trial|member|[$£€]\d)",
            rf"unlock (?:this|the (?:rest|full))\b|(?:purchase|buy|rent) (?:access to )?this {_THING}",
            r"you (?:must|need to) (?:be|have) an? (?:\w+ )?(?:subscriber|subscription)|you need a subscription",
        ],
        [
            rf"(?:(?:유료|프리미엄|멤버십|구독) ?(?:회원|독자|이용자)|구독자|멤버십)[^ ]{{0,3}} ?(?:전용"
            rf"|에게만|만 |만을|에게 제공).{{0,30}}{_IS}",
            rf"(?:유료|프리미엄|구독자|멤버십) ?(?:회원 ?)?(?:전용 ?)?(?:기사|콘텐츠|컨텐츠)(?:{_IS})",
            r"^\W*(?:유료 ?회원|구독자|멤버십) ?전용(?: ?기사| ?콘텐츠)?",
            rf"{_KOREAN_REST}.{{0,30}}(?:려면|싶다면|싶으시면).{{0,20}}(?:구독|결제|유료|이용권).{{0,30}}{_IS}",
            rf"(?:전문|본문|기사|콘텐츠|(?:나머지|전체|이후) ?내용)[은는].{{0,20}}(?:구독|결제|유료"
            rf"|이용권).{{0,30}}{_IS}",
            rf"(?:구독|결제)(?:하시면|하면|하고| 후).{{0,20}}(?:전문|나머지|이어|끝까지|계속|이 기사"
            rf"|전체).{{0,20}}(?:{_IS}|기)",
            rf"무료.{{0,20}}(?:모두|다|초과) ?(?:읽|보|사용|소진|열람|했|하셨).{{0,10}}{_IS}",
        ],
    ),
    Unavailable.SIGN_IN: _notice(
        [
            *_to_read(_SIGN_IN),
            r"(?:sign[ -]?in|log[ -]?in|authentication|registration) (?:is )?required",
            rf"{_IT} is (?:{_FOR} (?:registered|logged.in|signed.in)|private|password.protected)",
            r"you (?:must|need to) (?:be )?(?:logged|signed|log|sign) in\W*$|your session has (?:expired|timed out)",
        ],
        [
            rf"로그인(?:이|을)? ?(?:필요|후|하셔야|해야|하신 후).{{0,30}}{_IS}",
            rf"{_KOREAN_REST}.{{0,30}}(?:려면|싶다면|싶으시면).{{0,20}}(?:로그인|회원 ?가입).{{0,30}}{_IS}",
            rf"(?:로그인|가입)(?:하시면|하면|하고).{{0,20}}(?:전문|나머지|이어|끝까지|계속|전체).{{0,20}}(?:{_IS}|기)",
            rf"회원(?: ?전용|만|에게만).{{0,20}}(?:{_KOREAN_READ}|{_KOREAN_THING}|서비스).{{0,15}}{_IS}",
            rf"(?:권한이 없|보호되어 있는 글){_IS}",
        ],
    ),
    Unavailable.COOKIE_WALL: _notice(
        [
            *_to_read(r"(?:accept|agree|allow|consent|enable cookies)"),
            r"(?:you (?:must|need to) )?(?:accept|allow|enable) (?:our |all )?cookies (?:to|before|in order)",
            r"cookies (?:are (?:required|disabled)|must be enabled)|your browser (?:does not|doesn't) accept cookies",
        ],
        [
            rf"(?:려면|위해서는).{{0,30}}쿠키.{{0,30}}(?:동의|허용|수락).{{0,20}}{_IS}",
            rf"쿠키.{{0,30}}(?:동의|허용|수락)(?:해야|하셔야| 후).{{0,30}}{_IS}",
        ],
    ),
    Unavailable.NEEDS_JAVASCRIPT: _notice(
        [
            r"(?:you(?:'ll| will)? (?:need|have|must) (?:to )?)?(?:enable|turn on|activate|allow) (?:javascript|js)\b",
            r"javascript (?:is (?:currently )?(?:required|disabled|not (?:available|enabled)|turned off)"
            r"|must be|required)",
            r"(?:this|our|we|your browser)\b.{0,60}(?:requires?|needs?|without|not support) javascript",
            r".{1,40} doesn't work properly without javascript",
        ],
        [rf"(?:자바 ?스크립트|javascript).{{0,40}}(?:활성화|필요|켜|허용|지원|사용).{{0,30}}{_IS}"],
    ),
    Unavailable.SITE_ERROR: _notice(
        [
            r"(?:we(?:'re| are)|(?:this|the|our) (?:site|website|service) is) (?:currently |temporarily )*"
            r"(?:down|unavailable|under(?:going)? (?:\w+ )?maintenance)",
            r"something went wrong\W*$|an? (?:unexpected )?error (?:has )?occurred|error establishing a database",
            rf"(?:this|our) (?:{_THING}|site|website) is (?:currently )?(?:not |un)available in (?:your|most european)",
        ],
        [rf"(?:서비스|시스템|서버) ?점검 ?중{_IS}", rf"^.{{0,20}}오류가 발생(?:했|하였){_IS}"],
    ),
}

CUTTING = (Unavailable.PAYWALL, Unavailable.SIGN_IN)  # these may follow a teaser

# Each is the whole of a title, or of a main heading.
HEADINGS = {
    cause: re.compile(rf"\W*(?:{_OPENER})(?:{pattern})\W*", re.IGNORECASE)
    for cause, pattern in {
        Unavailable.BOT_CHECK: "just a moment|one moment(?:, please)?|one more step|attention required|access denied"
        "|forbidden|(?:security|robot|bot|browser) (?:check(?:point)?|verification)|human verification|(?:re)?captcha"
        "|pardon our interruption|request (?:rejected|blocked)|too many requests|client challenge|ddos.guard"
        "|잠시만 기다[리려].{0,6}|보안 ?(?:확인|검사)|접[근속] ?(?:차단|거부|제한)(?: 안내)?",
        Unavailable.DEAD_LINK: rf"(?:http )?(?:404|410)(?: error| page| 오류| 에러)?|no such page|{_THING} "
        r"(?:unavailable"
        rf"|removed|deleted|missing|gone|not available|no longer available)|{_KOREAN_THING}(?:[을를] 찾을 수)? 없음",
        Unavailable.PAYWALL: "subscribe(?: now| today| to [\\w ]{1,30})?|구독 ?(?:안내|신청|하기)",
        Unavailable.SIGN_IN: "(?:member |user |account )?(?:sign|log)[ -]?(?:in|on)(?: to [\\w ]{1,30}| or "
        "(?:sign up|register))?"
        "|single sign.on|unauthori[sz]ed|(?:통합 ?|회원 ?)?로그인",
        Unavailable.COOKIE_WALL: "before you continue.{0,40}|(?:we (?:value|care about|respect) )?your privacy"
        "(?: choices| settings| matters)?|(?:cookie|privacy) (?:consent|settings|preferences|wall)|consent"
        "(?: required)?"
        "|we use cookies|쿠키 ?(?:사용 ?)?(?:동의|설정|안내)|.{0,30}(?:계속|이동)하기 전에",
        Unavailable.NEEDS_JAVASCRIPT: "loading|로딩 ?중|불러오는 중",
        Unavailable.SITE_ERROR: "(?:50\\d\\W+)?(?:internal server error|bad gateway|service "
        "(?:temporarily )?unavailable)"
        "|error|(?:site )?(?:under |down for )?maintenance|we'll be (?:right )?back(?: soon)?|오류|"
        "(?:서비스|시스템) ?점검 ?(?:안내|중)",
    }.items()
}

# These also stand around a page that is all there, so they name the cause only where it has no text.
BANNERS = {
    Unavailable.PAYWALL: re.compile(
        r"already an? (?:\w+ )?(?:subscriber|member)|\bsubscribe (?:now|today|for)|(?:unlimited|full) (?:\w+ )?access"
        r"|free trial|^subscribe$|구독하기|구독 ?신청|이미 구독|무제한|이용권",
        re.IGNORECASE,
    ),
    Unavailable.COOKIE_WALL: re.compile(
        r"\b(?:we|our partners|this (?:web)?site)\b.{0,60}\bcookies|^(?:accept|reject|allow) all"
        r"|쿠키.{0,30}(?:사용|동의)",
        re.IGNORECASE,
    ),
}

# A notice about one of these is not about the page.
SIDE_FEATURE = re.compile(
    r"comment|discussion|newsletter|video|podcast|player|\bmap\b|chart|embed|inbox|stories like|more stories|bookmark"
    r"|댓글|뉴스레터|영상|스크랩|북마크|추천|관련 ?기사|채널|이전 ?글|다음 ?글|첨부",
    re.IGNORECASE,
)

# The site speaking to its visitor about itself: both must match.
TO_THE_READER = re.compile(
    r"\b(?:you|your|we|our|us|please)\b|^(?:try|go|return|check|use|click|get|enjoy|cancel|subscribe|sign"
    rf"|log)\b|{_IS}\W*$",
    re.IGNORECASE,
)
ABOUT_THE_SITE = re.compile(
    r"cookie|consent|privacy|browser|javascript|subscri|account|password|(?:sign|log)[ -]?in|home ?page"
    r"|\bpage\b|\burl\b"
    r"|address|\blink|search|access|journalism|\b(?:web)?site\b|\bads?\b|advertis|partners|any ?time|try again|support"
    r"|쿠키|개인정보|브라우저|스크립트|구독|계정|비밀번호|로그인|회원|페이지|주소|검색|홈|이용|고객센터"
    r"|문의|불편|죄송|다시",
    re.IGNORECASE,
)
SMALL_PRINT = re.compile(
    r"©|ⓒ|copyright|all rights reserved|무단 ?전재|\b(?:ray|reference|incident|request|support) (?:id|#)"
    r"|^\W*(?:loading|redirecting|please wait|로딩|불러오는|잠시만)",
    re.IGNORECASE,
)

# Only on the challenge pages of these services, and not on the pages that they let through.
CHALLENGE_MARKUP = re.compile(
    r"cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha|Incapsula incident"
    r"|_Incapsula_Resource\?\w+=\d"
    r"|sec-if-cpt|awsWafCookie|anubis_challenge|validateCaptcha"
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
