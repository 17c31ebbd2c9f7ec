"""`tagloom export`: the corpus as it stands, in one file."""

from pathlib import Path

from tagloom.corpus.account import write_account
from tagloom.corpus.formats.convert import Conversion
from tagloom.corpus.formats.registry import output_format, write_corpus
from tagloom.loop.state import CorpusState
from tagloom.outputs import check_new


def export_corpus(state: CorpusState, split: str, target: Path, format: str | None) -> str:
    source, project = state.sources.get(split), state.project
    done = Conversion(source.format if source else "tagloom", output_format(target, format), target)
    inputs = [project.out, *(project.root / each for each in state.settings.files.values())]
    for path in (target, done.account_path):
        check_new(path, inputs)
    documents = [*state.file_of(split), *state.overlay.unlabelled.get(split, ())]
    not_held = write_corpus(target, documents, format, language=state.settings.language)
    done.documents = len(documents)
    done.unlabelled = sum(each.spans is None for each in documents)
    done.spans = sum(len(each.spans or ()) for each in documents)
    done.spans -= sum(event.outcome == "left out" for event in not_held)
    done.account = [*(source.account if source else ()), *not_held]
    if done.account:
        write_account(done.account_path, done.account)
    return done.describe()
