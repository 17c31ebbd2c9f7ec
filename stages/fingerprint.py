"""Writes, for each stage, the hashes of just the code that it imports.

Depending on all the source would rerun the encoder at every edit. Listing the files in dvc.yaml
would swell dvc.lock, which DVC parses and writes again after every stage.

It also notes the locale, so that only the stages that write for people rerun when that changes.
"""

from pathlib import Path

from tagloom.core.code import code_record
from tagloom.core.files import atomic_folder, digest_of, write_json
from tagloom.core.layout import Layout
from tagloom.core.translation import CATALOGUES, ENGLISH, current_locale
from tagloom.project.project import require_this_pipeline


def main(project: Layout) -> None:
    require_this_pipeline(project)
    with atomic_folder(project.code) as draft:
        for script in Path(__file__).parent.glob("[a-z]*.py"):
            write_json(draft / f"{script.stem}.json", code_record(f"stages.{script.stem}"))
        locale = current_locale()
        digest = None if locale == ENGLISH else digest_of(CATALOGUES / f"{locale}.po")
        write_json(draft / project.locale.name, {"locale": locale, "catalogue": digest})
