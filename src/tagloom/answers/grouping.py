"""Changes the sheet of groups: by suggestion for `tagloom group`, and by hand in the explorer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tagloom.answers.groups.meaning import SentenceEncoder, usual_encoder
from tagloom.answers.groups.rules import Entry
from tagloom.answers.groups.sheet import GroupSheet, NewRow, mark_of
from tagloom.answers.groups.suggest import Group, suggested
from tagloom.answers.index.database import one_of
from tagloom.answers.query.archive import Archive, Phrase
from tagloom.core.files import typed
from tagloom.core.translation import tr, trn
from tagloom.encoders.locate import is_here

MOST_PHRASES = 10_000  # of a label, the commonest, that suggestions are made for
NO_ENCODER = "none"


def suggested_rows(
    archive: Archive, offered: set[str], encoder: SentenceEncoder | None, *, is_broad: bool
) -> Iterator[NewRow]:
    """Group by group. No phrase is moved that was ever in the sheet or a glossary."""
    for number, label in enumerate(archive.about.labels):
        rows = archive.database.rows(
            f"""SELECT name, usual, key, mentions, key IN (
                SELECT unnest([key, group_key]) FROM rules WHERE label = {number}
            ) FROM phrases JOIN (
                SELECT phrase, arg_min(spelling, wording) AS usual, sum(mentions) AS mentions
                FROM wordings JOIN members USING (wording) GROUP BY phrase
            ) USING (phrase) WHERE label = {number} ORDER BY mentions DESC, phrase
            LIMIT {MOST_PHRASES}"""
        )
        own = {}
        for name, wording, key, mentions, is_ruled in rows:
            is_settled = is_ruled or mark_of(label, key) in offered
            own[Group(name, mentions, is_settled, wording)] = key, mentions
        for group in suggested(list(own), archive.forms, encoder, is_broad=is_broad):
            is_new = group.joined and group in own and not group.is_settled
            for each, why in [*[(group, "")] * bool(is_new), *group.joined]:
                yield NewRow(Entry(each.name, label, group.name), *own[each], tr(why))


def suggest_groups(
    archive: Archive, sheet: GroupSheet, encoder_name: str | None, *, is_broad: bool
) -> Iterator[str]:
    """Adds to the sheet, and says what it did. Only an encoder that is named is downloaded."""
    usual = usual_encoder(archive.about.language)
    name = encoder_name or (usual if is_here(usual) else NO_ENCODER)
    encoder = None if name.lower() == NO_ENCODER else SentenceEncoder(name)
    rows = list(suggested_rows(archive, sheet.offered(), encoder, is_broad=is_broad))
    groups = defaultdict[tuple[str, str], list[str]](list)
    for term, label, preferred in (row.entry for row in rows if row.why):
        groups[label, preferred].append(term)
    if rows:
        sheet.write(rows)
        yield trn(
            "Suggested a group for {count:,} wording, in {sheet}. For example:",
            "Suggested groups for {count:,} wordings, in {sheet}. For example:",
            sum(map(len, groups.values())),
            sheet=typed(sheet.path),
        )
        for (label, preferred), terms in sorted(groups.items(), key=lambda e: -len(e[1]))[:5]:
            yield f"  {label}: {preferred} ← {', '.join(terms[:3])}{', …' * bool(terms[3:])}"
        yield tr(
            "These are guesses, and `tally`, `similar` and `explore` now count by them. Open the "
            "sheet, and correct the column of preferred forms. Your changes are kept."
        )
    else:
        yield tr("There are no new groups to suggest.")
    if not is_broad:
        yield tr("If most phrases are long and rare, --broad gathers them under their main words.")
    if encoder:
        yield tr("Meanings were compared with {name}.", name=name)
    if encoder is None and encoder_name is None:
        yield tr("To compare meanings too, add --encoder {name}, which downloads it.", name=usual)


def move(archive: Archive, sheet: GroupSheet, label: str, keys: Sequence[str], to: str) -> None:
    """Makes `to` the preferred form of the wordings with those keys."""
    wordings = archive.database.rows(
        """SELECT key, arg_min(spelling, wording), sum(mentions) FROM wordings
        WHERE label = $label AND key IN (SELECT unnest($keys::TEXT[])) GROUP BY key ORDER BY ALL""",
        label=archive.label_number(label),
        keys=list(keys),
    )
    why = tr("changed in the explorer")
    rows = [NewRow(Entry(term, label, to), key, count, why) for key, term, count in wordings]
    sheet.write(rows, lambda term: {archive.forms.key(term, each) for each in (False, True)})


def wordings_of(
    archive: Archive, phrases: Sequence[Phrase]
) -> dict[int, list[tuple[str, str, int]]]:
    """By a phrase's number: each key in it, with its commonest spelling and its mentions."""
    rows = archive.database.rows(
        f"""SELECT phrase, key, arg_min(spelling, wording), sum(mentions) AS mentions
        FROM wordings JOIN members USING (wording)
        WHERE phrase IN ({one_of(each.number for each in phrases)})
        GROUP BY phrase, key ORDER BY mentions DESC, key"""
    )
    found = defaultdict(list)
    for phrase, *wording in rows:
        found[phrase].append(tuple(wording))
    return found


def dropped_wordings(archive: Archive, label: str) -> list[tuple[str, str]]:
    """Each one's key, and its commonest spelling."""
    return archive.database.rows(
        """SELECT key, arg_min(spelling, wording) FROM wordings ANTI JOIN members USING (wording)
        WHERE label = $label GROUP BY key ORDER BY min(wording)""",
        label=archive.label_number(label),
    )
