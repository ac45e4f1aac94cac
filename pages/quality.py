import streamlit as st

from xval.core.metrics import ENOUGH_CASES, accuracy, cohens_kappa
from xval.core.review import Usage
from xval.core.verdicts import Failure
from xval.ui import charts, evaluation_panel, session, text
from xval.workflows.measuring.quality import measure

workspace = session.workspace()
quality = measure(workspace)

st.header("Quality")
left, right = st.columns(2, gap="large")

with left:
    st.subheader("Each model against people's labels")
    text.minor(
        "People mostly read the hard claims, so this understates accuracy on all claims. "
        "Bulk approvals and the examples never count."
    )
    if quality.confusion:
        charts.shares({model: accuracy(confusion) for model, confusion in quality.confusion.items()})
    else:
        text.notice("Too few cases to measure anything yet. Decide some claims on the Review page.")
    for model, confusion in quality.confusion.items():
        st.text(f"{model}: {accuracy(confusion)}")
        charts.confusion_matrix(confusion)

    st.subheader("Agreement between reviewers")
    pairs, kappa = accuracy(quality.reviewers), cohens_kappa(quality.reviewers)
    st.text(f"Two reviewers gave the same verdict: {pairs}")
    if kappa:
        few = "; too few cases to rely on" if pairs.cases < ENOUGH_CASES else ""
        st.text(f"Cohen's kappa: {kappa.value:.2f} (95% interval {kappa.low:.2f} to {kappa.high:.2f}{few})")

with right:
    st.subheader("How often agreements are wrong")
    text.table(
        ["From spot checks alone", "Wrong"],
        [
            ("All spot checks", quality.wrong_agreements),
            ("Decided blind", quality.wrong_agreements_blind),
            ("Agreed as supported", quality.wrongly_cleared),
        ],
    )
    st.subheader("How often people overturn a claim that was supported with a doubt")
    st.text(str(quality.doubts_upheld))
    text.minor(
        "Such claims go to a person. An admin can turn that off in Settings."
        if workspace.settings.heed_doubts
        else "Such claims clear without a person, since an admin has turned that rule off in Settings."
    )
    st.subheader("How often the models disagree")
    st.text(str(quality.disagreement))
    if quality.disagreement_by_week:
        charts.trend({str(week): rate for week, rate in sorted(quality.disagreement_by_week.items())})

    if quality.anchoring:
        st.subheader("Quotes found in the source")
        text.table(["Model", "After repairs"], quality.anchoring.items())
    if quality.failures:
        st.subheader("Failures")
        rows = [
            (model, Failure(kind).words, f"on attempt {attempt}" if attempt else "never", f"{claims:,}")
            for (model, kind, attempt), claims in quality.failures.most_common()
        ]
        text.table(["Model", "Kind", "Mended", "Claims"], rows)
    if quality.costs:
        st.subheader("Cost")
        costs = [
            (
                s.month,
                s.model,
                f"{s.requests:,}",
                f"{s.tokens:,}",
                Usage(cost=None if s.unpriced_tokens else s.cost).cost_in_words,
            )
            for s in quality.costs
        ]
        text.table(["Month", "Model", "Requests", "Tokens", "Cost"], costs)

st.subheader("Try another model or prompt")
evaluation_panel.show(workspace)
