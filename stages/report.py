"""Write reports/index.html, and the data for `dvc plots`."""

import sys
from pathlib import Path

from stages._stage import TIMINGS, run, settings
from tagloom.errors import TagloomError
from tagloom.files import atomic_text
from tagloom.report.page import render_page
from tagloom.report.plots import save_plots
from tagloom.report.results import load_results
from tagloom.report.settings import ReportSettings
from tagloom.workspace.speed import measure_speeds

PAGE = Path("reports/index.html")


def main() -> None:
    try:
        speeds = measure_speeds(Path())
    except TagloomError as error:
        print(f"The report has no tagging speeds: {error}", file=sys.stderr)
        speeds = {}
    results = load_results(Path(), TIMINGS, speeds)
    with atomic_text(PAGE) as stream:
        stream.write(render_page(results, settings(ReportSettings, "report").include_text))
    save_plots(Path("reports/plots"), results)
    print(f"Open {PAGE} in a browser.")


if __name__ == "__main__":
    run(main)
