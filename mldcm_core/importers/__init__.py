"""From the files that teachers have to the tidy table, and on to a class."""

from mldcm_core.importers.advice import Advice, advise, suggest_links
from mldcm_core.importers.classes import assemble, read
from mldcm_core.importers.examples import Template, templates
from mldcm_core.importers.files import FILE_TYPES
from mldcm_core.importers.labels import Known
from mldcm_core.importers.matching import Match, apply_matches, match_students
from mldcm_core.importers.options import Options, Query
from mldcm_core.importers.reading import Reading, read_file
from mldcm_core.importers.rosters import read_class_lists, read_roster
from mldcm_core.importers.skill_maps import apply_skill_map, read_key, read_skill_map

__all__ = [
    "FILE_TYPES",
    "Advice",
    "Known",
    "Match",
    "Options",
    "Query",
    "Reading",
    "Template",
    "advise",
    "apply_matches",
    "apply_skill_map",
    "assemble",
    "match_students",
    "read",
    "read_class_lists",
    "read_file",
    "read_key",
    "read_roster",
    "read_skill_map",
    "suggest_links",
    "templates",
]
