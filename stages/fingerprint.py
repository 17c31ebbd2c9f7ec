"""Writes, for each stage, the hashes of just the code that it imports.

Depending on all the source would rerun the encoder at every edit. Listing the files in dvc.yaml
would swell dvc.lock, which DVC parses and writes again after every stage.

Those hashes ignore wording. A stage that writes words depends on locale.json too.
"""

from pathlib import Path

from tagloom.core.code import code_record, wording_hash
from tagloom.core.files import atomic_folder, digest_of, write_json
from tagloom.core.layout import Layout
from tagloom.core.translation import CATALOGUES, ENGLISH, current_locale
from tagloom.project.project import require_this_pipeline


def main(project: Layout) -> None:
    require_this_pipeline(project)
    stages = [script.stem for script in Path(__file__).parent.glob("[a-z]*.py")]
    wording = {"wording": wording_hash(f"stages.{stage}" for stage in stages)}
    locale = current_locale()
    catalogue = None if locale == ENGLISH else digest_of(CATALOGUES / f"{locale}.po")
    with atomic_folder(project.code) as draft:
        for stage in stages:
            write_json(draft / f"{stage}.json", code_record(f"stages.{stage}"))
        write_json(
            draft / project.locale.name, wording | {"locale": locale, "catalogue": catalogue}
        )
