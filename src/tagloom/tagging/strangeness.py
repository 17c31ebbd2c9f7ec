"""What `tag` does and says about text that is unlike the model's labelled text."""

from collections.abc import Iterator
from dataclasses import replace

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.text.document import Document
from tagloom.text.likeness import UTF_16, Likeness

OTHER_SCRIPT = "tagloom_other_script"  # in a record's metadata, and as a table's column


def marked_if_strange(document: Document, likeness: Likeness) -> Document:
    script = likeness.strange_script(document.text)
    return replace(document, meta={**document.meta, OTHER_SCRIPT: script}) if script else document


def refuse_other_script(likeness: Likeness, name: str) -> None:
    if likeness.is_mostly_strange and UTF_16 in likeness.strange:
        raise TagloomError(
            tr(
                "{name} seems to be in UTF-16. Add --encoding utf-16-le or, if that gives "
                "nonsense, utf-16-be.",
                name=name,
            )
        )
    if likeness.profile and likeness.is_mostly_strange:
        raise TagloomError(
            tr(
                "{name} seems to be in another language than the model's. Of {records:,} records, "
                "{count:,} are in {script} script, and the model learned from {known} script. "
                "Check the model, the column and --encoding, or add --any-script to tag it anyway.",
                name=name,
                records=likeness.records,
                count=likeness.strange.total(),
                script=tr(likeness.strange.most_common(1)[0][0]),
                known=tr(" and ").join(map(tr, likeness.profile.scripts)),
            )
        )


def likeness_lines(likeness: Likeness) -> Iterator[str]:
    if count := likeness.strange.total():
        yield tr(
            "Records that are mostly in letters that the model never saw: {count:,}. Do not trust "
            "their spans. To find them, look for `{mark}` in the output.",
            count=count,
            mark=OTHER_SCRIPT,
        )
    if likeness.profile and likeness.is_unlike:
        yield tr(
            "This text is unlike the labelled text, so the model's scores do not hold for it. Only "
            "{found:.0%} of its words are common in the labelled text, where {expected:.0%} would "
            "be usual. Label some of it with `tagloom next`.",
            found=likeness.usual_share,
            expected=likeness.profile.share,
        )
