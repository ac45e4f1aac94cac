"""An invented Korean story on an HWP source, with the answers that simulated checkers give."""

from tests.sample_files import hwp_bytes
from tests.standin import review

HOURS = "시립도서관은 4월 1일부터 9월 30일까지 열람실을 밤 11시까지 개방했다."
BUDGET = "시범 운영에는 예산 1억 2천만 원이 들었다."
SUSPECTED = "도서관 측은 설비 노후가 고장의 원인일 수 있다고 밝혔다."
SOURCE = hwp_bytes(["야간 개방 시범 운영 결과", HOURS, BUDGET, SUSPECTED])

WRONG_BUDGET = "시범 운영에는 예산 2억 1천만 원이 들었다."
UNSOURCED = "시장은 야간 개방을 모든 분관으로 넓히겠다고 말했다."
DOUBTED = "고장의 원인은 설비 노후였다."
DRAFT = f"# 밤에도 불 밝힌 도서관\n\n{HOURS} {WRONG_BUDGET}\n\n{UNSOURCED} {DOUBTED}"


def judge(call, claim):
    if claim in (HOURS, BUDGET):
        return review("supported", claim, explanation="원문에 그대로 있습니다.")
    if claim == WRONG_BUDGET:
        return review("contradicted", BUDGET, disputed_words=["2억 1천만 원"], explanation="금액이 다릅니다.")
    if claim == DOUBTED and call.provider == "gemini":
        return review("supported", SUSPECTED, explanation="도서관이 밝혔습니다.")
    factual = claim.endswith("다.")
    return review("not_enough_information", factual=factual, explanation="원문으로는 알 수 없습니다.")
