"""How far can I trust this? Four checks of the results against the class's own answers."""

from mldcm_core.results.checks import attempt
from mldcm_core.results.pairs import question_pairs
from mldcm_core.results.predictive import question_shares, score_spreads
from mldcm_core.results.trust import reliability
from pages.results.parts import check_cards, check_tabs, results_frame, trial_card
from pages.shared import blocks

view = results_frame.open_results(
    "How far can I trust this?", "This page will check the results against your class's answers."
)
labels_card, scores_card, pairs_card, hidden_card = blocks.cards(4)
with labels_card:
    skills = attempt(reliability, view.model_status)
    check_cards.labels(skills)
with scores_card:
    spreads, shares = attempt(score_spreads, view.fit), attempt(question_shares, view.fit)
    check_cards.scores(spreads, shares)
with pairs_card:
    pairs = attempt(question_pairs, view.fit)
    check_cards.pairs(pairs)
with hidden_card:
    comparison = trial_card.show(view)

check_tabs.show(
    view.fit,
    {
        "Each skill": (check_tabs.skills, skills),
        "Spread of scores": (check_tabs.spreads, spreads),
        "Each question": (check_tabs.shares, shares),
        "Question pairs": (check_tabs.pairs, pairs),
        "Hidden answers": (check_tabs.hidden_answers, comparison),
    },
)
