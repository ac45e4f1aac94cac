"""Scripted answers and judges for the tests of Ask."""

SUMS = "Which pairs of positive integers add up to 5?"
FACT = "What is the capital of Australia?"
CITED = "See https://www.abs.gov.au/capital and https://example.org/act, as of 2024-05-01."


def said(answer, reasoning=CITED, confidence=0.8):
    return {"answer": answer, "reasoning": reasoning, "confidence": confidence, "assumptions": []}


def prefers(answer):
    def judge(call):
        winner = "first" if call.data["first"]["answer"] == answer else "second"
        return {"rationale": "It is the seat of government.", "equivalent": False, "winner": winner}

    return judge


def play(standin, judge=None, **answers):
    """Each provider gives its answer to every question, and `judge` replies to every comparison."""
    standin.respond = lambda call: judge(call) if "first" in call.data else answers[call.provider]
