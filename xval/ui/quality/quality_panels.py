"""The sections of the Quality page, with what a desk's head asks first."""

import streamlit as st

from xval.core.measuring.metrics import ENOUGH_CASES, Rate, accuracy, cohens_kappa
from xval.core.text.markup import escape
from xval.core.translation import say, say_count, say_date, say_money
from xval.core.verdicts import Failure
from xval.ui import frames, text
from xval.ui.quality import charts
from xval.workflows.measuring.quality import Outcomes, Quality


def cleared_claims(quality: Quality) -> None:
    _headline(say("How often a cleared claim was wrong"), quality.wrongly_cleared)
    remarks = [say("From spot checks: cleared claims that were drawn at random for a person to read.")]
    if waiting := quality.open_spot_checks:
        remarks.append(
            say_count("{count:,} spot check is still open.", "{count:,} spot checks are still open.", waiting)
        )
    if found := quality.cleared_and_rejected:
        remarks.append(
            say_count(
                "Outside them, people rejected {count:,} cleared claim.",
                "Outside them, people rejected {count:,} cleared claims.",
                found,
            )
        )
    text.minor(" ".join(remarks))


def needed_people(quality: Quality) -> None:
    _headline(say("How many claims needed a person"), quality.needed_a_person)
    text.minor(say("A claim counts once, however many versions it lived through. The examples never count."))


def reasons(quality: Quality, heeds_doubts: bool) -> None:
    def row(words: str, outcomes: Outcomes) -> list[str]:
        share = outcomes.claims / max(1, quality.needed_a_person.cases)
        rates = (outcomes.overturned, outcomes.rejected)
        titled = (frames.Html(f'<span title="{escape(rate)}">{escape(rate.brief)}</span>') for rate in rates)
        return [words, frames.bar(share, f"{outcomes.claims:,}"), *titled]

    ranked = sorted(quality.by_reason.items(), key=lambda pair: (-pair[1].claims, pair[0]))
    rows = [row(reason.words, outcomes) for reason, outcomes in ranked]
    if quality.agreed_errors.claims:
        rows.append(row(say("For comparison: both models found an error"), quality.agreed_errors))
    if not rows:
        return
    st.subheader(say("Why, and what people then decided"))
    frames.show(frames.of([say("Reason"), say("Claims"), say("Models overturned"), say("Rejected")], rows))
    remarks = [
        say("Shares are of the claims that a person has labelled. A claim can have several reasons."),
        say("The models are overturned when a person gives a verdict that neither of them gave."),
    ]
    if quality.doubts_upheld.cases:
        remarks.append(say("Supported with a doubt, and then rejected: {rate}.", rate=quality.doubts_upheld))
        remarks.append(
            say("Such claims go to a person. An admin can turn that off in Settings.")
            if heeds_doubts
            else say(
                "Such claims clear without a person, since an admin has turned that rule off in Settings."
            )
        )
    text.minor(" ".join(remarks))


def models(quality: Quality) -> None:
    st.subheader(say("Each model against people's labels"))
    if not quality.confusion:
        return text.notice(
            say("Too few cases to measure anything yet. Decide some claims on the Review page.")
        )
    text.minor(
        say(
            "People mostly read the hard claims, so this understates accuracy on all claims. "
            "Bulk approvals and the examples never count."
        )
    )
    charts.shares({model: accuracy(confusion) for model, confusion in quality.confusion.items()})
    for model, confusion in quality.confusion.items():
        st.text(f"{model}: {accuracy(confusion)}")
        charts.confusion_matrix(confusion)


def reviewers(quality: Quality) -> None:
    st.subheader(say("Agreement between reviewers"))
    pairs, kappa = accuracy(quality.reviewers), cohens_kappa(quality.reviewers)
    st.text(say("Two reviewers gave the same verdict: {rate}", rate=pairs))
    if kappa and pairs.cases < ENOUGH_CASES:
        few = say(
            "Cohen's kappa: {value:.2f} (95% interval {low:.2f} to {high:.2f}; too few cases to rely on)",
            **kappa._asdict(),
        )
        st.text(few)
    elif kappa:
        st.text(say("Cohen's kappa: {value:.2f} (95% interval {low:.2f} to {high:.2f})", **kappa._asdict()))


def agreements(quality: Quality) -> None:
    st.subheader(say("How often agreements are wrong"))
    rows = [
        (say("All spot checks"), str(quality.wrong_agreements)),
        (say("Decided blind"), str(quality.wrong_agreements_blind)),
    ]
    frames.show(frames.of([say("From spot checks alone"), say("Wrong")], rows))
    st.subheader(say("How often the models disagree"))
    st.text(str(quality.disagreement))
    if quality.disagreement_by_week:
        charts.trend({say_date(week): rate for week, rate in sorted(quality.disagreement_by_week.items())})


def answers(quality: Quality) -> None:
    if quality.anchoring:
        st.subheader(say("Quotes found in the source"))
        found = ((model, str(rate)) for model, rate in quality.anchoring.items())
        frames.show(frames.of([say("Model"), say("After repairs")], found))
    if quality.failures:
        st.subheader(say("Failures"))
        rows = (
            (
                model,
                Failure(kind).words,
                say("on attempt {number}", number=at) if at else say("never"),
                f"{claims:,}",
            )
            for (model, kind, at), claims in quality.failures.most_common()
        )
        frames.show(frames.of([say("Model"), say("Kind"), say("Mended"), say("Claims")], rows))
    if quality.costs:
        st.subheader(say("Cost"))
        costs = (
            (
                s.month,
                s.model,
                f"{s.requests:,}",
                f"{s.tokens:,}",
                say("unknown") if s.unpriced_tokens else say_money(s.cost),
            )
            for s in quality.costs
        )
        frames.show(
            frames.of([say("Month"), say("Model"), say("Requests"), say("Tokens"), say("Cost")], costs)
        )


def _headline(question: str, rate: Rate) -> None:
    st.subheader(question)
    size = "font-size: 2rem; font-weight: 600; margin-right: 0.6rem"
    share = rate.percent if rate.cases else "–"
    st.html(f'<div class="xval-headline"><span style="{size}">{share}</span> {escape(rate.basis)}</div>')
