"""The dashboard: page set-up and navigation."""

from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from streamlit import net_util

from pages.shared import access, fitting, screens, session, shell

ASSETS = Path(__file__).parent / "assets"


def page(file: str, title: str, icon: str, url_path: str | None = None) -> st.Page:
    return st.Page(f"pages/{file}.py", title=title, icon=f":material/{icon}:", url_path=url_path)


def arrive() -> None:
    st.switch_page(screens.CLASS if session.current_fit() else screens.HOME)


def main() -> None:
    # A local icon comes first, or the browser would fetch a page's own icon from Google.
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide")
    st.logo(ASSETS / "logo.svg", icon_image=ASSETS / "icon.svg")
    st.html(ASSETS / "style.css")

    data = [
        page("data/home", "My classes", "folder", url_path="classes"),
        page("data/add", "Add a quiz", "upload_file"),
        page("data/skills", "Skills", "sell"),
        page("data/quizzes", "Quizzes", "event_note"),
        page("data/students", "Roster", "groups"),
    ]
    results = [
        st.Page(arrive, title="mldcm", default=True, visibility="hidden"),
        page("results/overview", "Class", "grid_view"),
        page("results/student", "Student", "person"),
        page("results/plan", "Plan", "checklist"),
        page("results/growth", "Growth", "trending_up"),
        page("results/export", "Print and export", "print"),
    ]
    checks = [
        page("results/questions", "Questions", "quiz"),
        page("results/cut_points", "Cut points", "tune"),
        page("results/trust", "How far can I trust this?", "fact_check"),
    ]
    options = page("data/options", "Advanced options", "settings")
    sections = {"Your data": data, "Results": results, "Check and adjust": [*checks, options]}
    current = st.navigation(sections, expanded=True)

    access.require_sign_in()
    with session.page_view():
        fitting.follow()
        with st.container():
            shell.news()
            fitting.status(on_data_page=current in (*data, options))
        shell.sidebar()
        fitting.warm_up()
        current.run()


# No limit, or an upload of over 1 MB would pass through a temporary file.
MultiPartParser.spool_max_size = 0
# Before refusing another site's page, Streamlit would ask the internet for this machine's address.
vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)

# Run as a plain script beside a pages/ folder, the first direct link would be "Page not found".
app = st.App(main, middleware=[Middleware(access.PrivateDownloads)])

if __name__ == "__main__":  # Streamlit's AppTest runs the file itself.
    main()
