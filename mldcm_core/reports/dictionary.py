"""What each exported column means."""

MEANINGS = {
    "student": "The student's ID, as in your files.",
    "name": "The student's name from the roster, or else the ID.",
    "class": "The student's class in the roster.",
    "group": "The student's group in the roster.",
    "assessment": "The quiz or test. For a repeated question, the first that asked it.",
    "attempt": "1 for a first sitting, 2 for a retake, and so on.",
    "date": "The day of the sitting, or the usual day of the assessment.",
    "time": "When the sitting or assessment was, in your own unit of time.",
    "skill": "The skill.",
    "n_correct": "Questions on the skill answered rightly at that sitting.",
    "n_questions": "Questions on the skill with a score at that sitting.",
    "n_part": "Questions on the skill that were partly right at that sitting; 0 where part marks "
    "count as wrong.",
    "p_mastery": "The chance, from 0 to 1, that the student had mastered the skill that day, given "
    "all their answers, later ones included. It is not a percent correct.",
    "p_curve": "The height of the student's curve that day: the path that the model draws through "
    "their whole record, and that forecasts continue.",
    "p_curve_above_cut": "The chance that the student's curve is at or above the cut.",
    "cut": "The chance at or above which the skill counts as mastered.",
    "status": "mastered, not yet or not assessed. Where overridden, it is the teacher's label.",
    "overridden": "TRUE when the teacher gave their own label in place of the model's.",
    "model_status": "The model's label, whether or not it was overridden.",
    "override_note": "The teacher's note on their own label. Empty when names are hidden.",
    "override_date": "The day that the teacher gave their own label, or last upheld it.",
    "newer_evidence": "TRUE when the student has answered on the skill since that day's results.",
    "reteaching_group": "The group's number, from 1 in each class.",
    "shared_gaps": "The skills that everyone in the group has not yet mastered.",
    "other_gaps": "The student's other skills that are not yet mastered.",
    "questions": "About how many more questions on the skill would settle the close call.",
    "pass_mark": "The fewest right answers to those questions that would reach the cut.",
    "p_settled": "The chance that the label is no longer a close call after those questions.",
    "close_call": "TRUE when the odds are within a factor of three of the cut's (0.25 to 0.75 at a "
    "cut of 0.5). A few more questions could change the label.",
    "rate": "The share of students, from 0 to 1, who had mastered the skill at that assessment. "
    "It covers everyone ever tested on the skill, and does not depend on the cut.",
    "n_students": "Students ever tested on the skill.",
    "change": "The change in that share, from −1 to 1, between the skill's first and last "
    "assessments. Empty for a skill tested once.",
    "change_per_month": "That change, divided by the months between the two assessments.",
    "change_per_week": "That change, divided by the weeks between the two assessments.",
    "change_per_unit": "That change, divided by the time between the two assessments.",
    "first_assessment": "The first assessment that tested the skill.",
    "last_assessment": "The last assessment that tested the skill.",
    "gamma1": "A typical student's growth, in log-odds per day, unit of time or hour taught. "
    "Empty under a model that has no such line.",
    "trend": "rising or falling when the whole interval says so; steady when it lies within five "
    "points of no change; otherwise too early to tell, tested once or not assessed.",
    "warning": "Why these results should not be relied on as they are.",
    "question": "The question, named so that it is unique in the class.",
    "item": "The question's name in your file.",
    "skills": "The skills that the question is tagged with.",
    "n_assessments": "Assessments that asked the question.",
    "n_answers": "Answers to the question that count.",
    "share_right": "The share of those answers that were right.",
    "p_without": "The chance of a right answer with none of the question's skills.",
    "p_with": "The chance of a right answer with all of the question's skills.",
    "flag": "wrong key, wrong tag, tells nothing or drifts, when the answers suggest so.",
    "drift": "For a repeated question, the largest change in the chance of a right answer between "
    "two assessments, from −1 to 1, for students with the same skills. Above 0, it got easier.",
    "drift_from": "The earlier of those two assessments.",
    "drift_to": "The later of those two assessments.",
    "drift_p_value": "How often chance alone would make the question's difficulty vary this much.",
    "against": "The group that this one is set against, or all the other groups of 10 or more "
    "together.",
    "n_against": "Students ever tested on the skill among those it is set against.",
    "start_difference": "The group's share of masters less the others', from −1 to 1, at the first "
    "assessment that both sat.",
    "end_difference": "The same difference at the last assessment that both sat.",
    "change_difference": "How much more the group's share changed than the others' did. Empty for "
    "a skill tested once.",
    "pooled": "TRUE when the model did not allow for groups, which pulls their shares towards each "
    "other.",
    "better_skill": "For a wrong tag, the skill that fits the answers best.",
    "p_fault": "The chance that the question has one of those three faults.",
    "free_without": "p_without, from this question's answers alone.",
    "free_with": "p_with, from this question's answers alone. It may be the lower of the two.",
}
GRID_MEANINGS = {
    "(a skill)": "The student's label on the skill, with (close call) where it is one. The "
    "teacher's own label is followed by (overridden) and the model's.",
    "(a skill) (p_mastery)": MEANINGS["p_mastery"],
}


def meaning(column: str) -> str:
    stem, _, end = column.rpartition("_")
    if end in ("low", "high"):
        return f"The {end} end of the 90% interval for {stem}."
    return MEANINGS[column]
