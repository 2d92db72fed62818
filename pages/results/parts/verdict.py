"""Whether the results can be trusted: a few words on every page, and the figures behind them."""

import streamlit as st

from mldcm_core.data.problems import counted
from mldcm_core.data.setting_words import departures, described, summary
from mldcm_core.results.fit import Fit
from mldcm_core.results.questions import flagged, questions
from mldcm_core.results.tables import parameters
from mldcm_core.results.trust import verdict
from pages.shared import blocks, screens, text

METHODS = {
    "full": "Fitted to every student",
    "sample": "Fitted to a random sample, then every student scored",
    "scored": "Scored from a calibration file",
}


def button(fit: Fit) -> None:
    found = verdict(fit)
    icon = ":material/verified:" if found.sound else ":material/warning:"
    with (popover := st.popover(found.headline, icon=icon, key="verdict", on_change="rerun")):
        if not popover.open:
            return
        st.markdown(
            "**The calculation settled.** Running it again would give much the same results."
            if found.converged
            else "**The calculation did not settle.** Running it again could change some labels."
        )
        st.markdown(
            f"**About {text.chance(found.accuracy)} of current labels should be right** at a cut "
            "of 50%, if the answer keys and skill tags are."
        )
        if suspects := len(flagged(questions(fit))):
            st.markdown(f"**Look again at {counted(suspects, 'question')}** on the Questions page.")
        if found.thin_skills:
            names = text.escape(text.listed(list(found.thin_skills)))
            st.markdown(f"**The evidence is thin on {names}.** More questions would firm it up.")
        st.page_link(screens.TRUST, label="How far can I trust this?", icon=":material/fact_check:")
        st.caption(summary(fit.settings, fit.classroom))
        notes, details = st.container(), st.expander("Diagnostics for a statistician")
        # The warnings of a fit that did not converge are in a statistician's terms.
        for warning in fit.diagnostics.warnings:
            (notes if found.converged else details).caption(text.escape(warning))
        with details:
            _diagnostics(fit)


def warning(fit: Fit) -> None:
    if departures(fit.settings, fit.classroom):
        st.caption(f":material/settings: {summary(fit.settings, fit.classroom)}")
    if not fit.diagnostics.converged:
        st.warning(
            "These results are provisional: the calculation did not settle, so treat labels and "
            "growth as rough.",
            icon=":material/warning:",
        )


def _diagnostics(fit: Fit) -> None:
    found = fit.diagnostics
    growth = "no growth" if found.min_ess_growth is None else f"{found.min_ess_growth:,.0f}"
    figures = {
        "Largest R-hat": f"{found.max_r_hat:.3f}",
        "Smallest bulk ESS": f"{found.min_ess_bulk:,.0f}",
        "Smallest ESS of growth": growth,
        "Largest Monte Carlo error of a chance": f"{found.max_mc_error:.4f}",
        "Divergences": f"{found.divergences:,} in {found.draws:,} draws",
        **described(fit.settings, fit.classroom),
        "Method": METHODS[found.method],
        "Time and seed": f"{found.seconds:.1f} s, seed {found.seed}",
    }
    st.markdown("\n".join(f"- {name}: **{figure}**" for name, figure in figures.items()))
    blocks.table(dict(parameters(fit).items()), height=220)
