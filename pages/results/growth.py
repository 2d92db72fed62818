"""Growth: how fast the class is mastering each skill."""

from functools import partial

from mldcm_core.results.selection import choices
from pages.results.parts import group_gaps, growth_tabs, results_frame
from pages.shared import blocks

view = results_frame.open_results(
    "Growth", "This page will show how fast the class is mastering each skill."
)
view = results_frame.filter_row(view)
classes, groups = choices(view.fit, "class"), choices(view.fit, "group")
sections = {
    "Over time": growth_tabs.over_time,
    "Growth rates": growth_tabs.rates,
    "Who moved": growth_tabs.movers,
    "Classes and groups": growth_tabs.side_by_side if classes or groups else None,
    "Group differences": group_gaps.show if groups else None,
    "How skills go together": growth_tabs.together,
}
blocks.tabs({title: partial(draw, view) for title, draw in sections.items() if draw}, "growth_tab")
