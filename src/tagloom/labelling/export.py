"""`tagloom export`: the corpus as it stands, in one file."""

from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.outputs import check_new
from tagloom.core.translation import tr
from tagloom.corpus.added import no_labels_yet
from tagloom.formats.convert import Conversion
from tagloom.formats.registry import output_format, write_corpus
from tagloom.labelling.handout import checked_format, hand_out, sheet_format, wrote
from tagloom.labelling.state import CorpusState
from tagloom.text.account import spans_left_out, write_account
from tagloom.text.details import details_of


def export_corpus(state: CorpusState, split: str, target: Path, format: str | None) -> str:
    if not state.labelled:
        raise TagloomError(no_labels_yet())
    if sheet_format(target, format):
        # A sheet is for working in, so it is kept as a batch, which `add` can then merge.
        format, batch = checked_format(state, target, format), state.file_of(split)
        how_to_go_on = hand_out(state, batch, state.overlay.labels, target, format)
        return "\n".join([wrote(batch, target), *how_to_go_on])
    source = state.sources.get(split)
    done = Conversion(source.format if source else "tagloom", output_format(target, format), target)
    for path in (target, done.account_path):
        check_new(path, state.inputs)
    documents = [*state.file_of(split), *state.overlay.unlabelled.get(split, ())]
    not_held = write_corpus(target, documents, format, language=state.settings.language)
    done.documents = len(documents)
    done.unlabelled = sum(each.spans is None for each in documents)
    done.spans = sum(len(each.spans or ()) for each in documents)
    done.spans -= spans_left_out(not_held)
    done.details.update(each.kind for document in documents for each in details_of(document))
    done.account = [*(source.account if source else ()), *not_held]
    if done.account:
        write_account(done.account_path, done.account)
    labels = state.overlay.labels
    partly = {label for each in state.file_of(split) for label in each.unchecked(labels)}
    if partly and output_format(target, format) == "conll":
        caution = tr(
            "Some documents were never checked for {labels}, and CoNLL cannot say so. To train on "
            "an export, write a .jsonl file.",
            labels=tr(", ").join(sorted(partly)),
        )
        return f"{done.describe()}\n{caution}"
    return done.describe()
