"""An invented story of 50 sentences with a table and links, its source, and what the checkers say of it."""

from tests.standin import literal_judge, review

URL = "https://harbour.example/report"
WRONG_FARE = "A single crossing costs $4.50."
WRONG_REVENUE = "Ticket revenue reached $5.1 million in 2023."
DOUBTED = "A supplier's error caused the battery fault."
UNSOURCED = [
    "The mayor rode the first boat of the day.",
    "Shops on the quay now open an hour earlier.",
    "The old diesel boats were sold abroad.",
]
_ROUTES = [
    "North Quay",
    "Mill Point",
    "Oakley Steps",
    "Gull Island",
    "Custom House",
    "Salt Wharf",
    "East Pier",
]
_ABOUT_A_ROUTE = [
    "The {} route opened in the spring.",
    "Boats leave {} every {} minutes.",
    "The pier at {} has room for {} bicycles.",
    "Most delays at {} came from slow charging.",
    "A shelter was built at {} before the winter.",
]
_PARAGRAPHS = [
    " ".join(each.format(name, 20 + at) for each in _ABOUT_A_ROUTE) for at, name in enumerate(_ROUTES)
]
_ACCOUNTS = """Table 2. Income of the ferry service
(in thousands of dollars)
Item | 2023 | 2022
Ticket revenue | 4,213 | 3,816
Grants | 1,150 | 1,400"""
_OPENING = "The electric ferries carried 212,000 passengers in their first year."

SOURCE = "\n\n".join(
    [
        f"Harbour ferries: report to the transport committee\n\n{_OPENING} A single crossing costs $3.50.",
        "The operator says that a supplier's error may have caused the battery fault. An inquiry has yet to report.",
        _ACCOUNTS,
        "Vessel | Crossings\nHeron | 2,140\nTern | 2,040",
        *_PARAGRAPHS,
        "The committee will decide in January. A third boat is on order.",
    ]
)
DRAFT = "\n\n".join(
    [
        "# A quiet year on the water",
        f"The electric ferries [carried 212,000 passengers]({URL}) in their first year. {UNSOURCED[0]} "
        f"A [single crossing]({URL}) costs $4.50. {WRONG_REVENUE} {DOUBTED}",
        "| Vessel | Crossings |\n|---|---|\n| Heron | 2,140 |\n| Tern | 2,040 |",
        "## The routes",
        *_PARAGRAPHS,
        "## What comes next",
        f"- The committee will decide in January.\n- {UNSOURCED[1]}\n- {UNSOURCED[2]}\n- A third boat is on order.",
    ]
)


def judge(call, claim):
    if claim in ("A quiet year on the water", "The routes", "What comes next"):
        return review("not_enough_information", factual=False, explanation="A heading.")
    if claim == WRONG_FARE:
        said = "The report gives $3.50." if call.provider == "gemini" else "The fare in the report is $3.50."
        return review(
            "contradicted", "A single crossing costs $3.50.", disputed_words=["$4.50"], explanation=said
        )
    if claim.startswith("Ticket revenue"):
        quotes, fails = ["Ticket revenue | 4,213 | 3,816"], claim == WRONG_REVENUE
        said = (
            "For 2023 the table gives 4,213, in thousands." if call.provider == "gemini" else "It is lower."
        )
        verdict = "contradicted" if fails else "supported"
        return review(verdict, quotes, disputed_words=["$5.1 million"] * fails, explanation=said)
    if claim == DOUBTED and call.provider == "gemini":
        return review("supported", "a supplier's error may have caused the battery fault")
    if claim == DOUBTED:
        return review(
            "not_enough_information", disputed_words=["caused"], explanation="Only the operator says so."
        )
    if claim in UNSOURCED:
        return review("not_enough_information", explanation="The report does not mention this.")
    return literal_judge(call, claim)
