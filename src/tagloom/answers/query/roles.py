"""Which spans are causes, troubles and actions, and which of them belong together."""

from dataclasses import astuple

from tagloom.answers.query.archive import Archive, named
from tagloom.answers.query.question import How, Roles
from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr

# A label or a relation that has one of these names needs no option.
_USUAL_NAMES = {
    "cause": ("causes", "cause", "原因"),
    "trouble": ("trouble", "トラブル", "不具合"),
    "action": ("fixes", "action", "対策", "対処", "処置"),
}
MOST_IN_A_RECORD = 20  # spans of one label. Where there are more, nearness says nothing.
_AFFIRMED = "(FROM spans WHERE NOT denied)"


def settled(archive: Archive, given: Roles) -> Roles:
    """With the archive's own spelling of each name, and the usual names where none is given."""
    known = [*archive.about.relations, *archive.about.labels]
    names = {}
    for (role, usual), name in zip(_USUAL_NAMES.items(), astuple(given), strict=True):
        names[role] = next(
            filter(None, (named(e, known) for e in ([name] if name else usual))), None
        )
        if name and not names[role]:
            cause = tr(
                "--{role} {given}: there is no such label or relation. There are: {known}.",
                role=role,
                given=name,
                known=", ".join(known[:50]),
            )
            raise TagloomError(cause)
    roles = Roles(**names)
    if (given.cause or given.action) and not has_chains(archive, roles):
        raise TagloomError(tr("Name the troubles' label too, with --trouble."))
    return roles


def has_chains(archive: Archive, roles: Roles) -> bool:
    steps = list(filter(None, (roles.cause, roles.action)))
    return bool(steps) and bool(roles.trouble or set(steps) <= set(archive.about.relations))


def linked_spans(archive: Archive) -> str:
    """A table of the relations that have neither end denied, with both ends' labels and phrases."""
    return archive.table(
        f"""SELECT links.*, h.label AS head_label, h.phrase AS head_phrase,
            t.label AS tail_label, t.phrase AS tail_phrase
        FROM links JOIN {_AFFIRMED} h ON h.mention = head JOIN {_AFFIRMED} t ON t.mention = tail"""
    )


def steps_sql(archive: Archive, name: str | None, trouble: str | None) -> str:
    """A query for the causes or the actions, which `name` stands for, each with its trouble.

    Its columns are `record`, `trouble` and `step` (mentions), their two phrases, and `how`.
    """
    columns = "record, trouble, trouble_phrase, step, step_phrase, how"
    if name is None:
        return f"FROM (SELECT {', '.join(['NULL::INT'] * 6)}) t({columns}) WHERE false"
    relations, labels = archive.about.relations, archive.about.labels
    links = linked_spans(archive)
    forward = f"SELECT record, tail, tail_phrase, head, head_phrase, {How.LINKED} FROM {links}"
    backward = f"SELECT record, head, head_phrase, tail, tail_phrase, {How.LINKED} FROM {links}"
    own = f"relation = {relations.index(name)}" if name in relations else None
    if trouble in relations and own:
        # Both relations lead from one word, as "because" leads to a reason and to a result.
        sql = f"""SELECT t.record, t.tail, t.tail_phrase, s.tail, s.tail_phrase, {How.LINKED}
            FROM (FROM {links} WHERE relation = {relations.index(trouble)}) t
            JOIN (FROM {links} WHERE {own}) s USING (head)"""
    elif own:
        # The trouble is the relation's tail, unless only its head has the troubles' label.
        number = labels.index(trouble) if trouble in labels else -1
        is_backward = f"head_label = {number} AND tail_label <> {number}"
        sql = f"""{forward} WHERE {own} AND NOT ({is_backward})
            UNION ALL {backward} WHERE {own} AND {is_backward}"""
    elif trouble in labels:
        step, at = labels.index(name), labels.index(trouble)
        sql = f"{forward} WHERE head_label = {step} AND tail_label = {at}"
        if step != at:
            sql += f" UNION ALL {backward} WHERE head_label = {at} AND tail_label = {step}"
            sql = f"""WITH sure(record, trouble) AS MATERIALIZED ({sql}) FROM sure UNION ALL
                SELECT record, t.mention, t.phrase, s.mention, s.phrase, {How.NEAR}
                FROM ({_few(at)}) t JOIN ({_few(step)}) s USING (record)
                WHERE t.mention NOT IN (SELECT trouble FROM sure)"""
    else:
        cause = tr("--trouble names a relation, so --cause and --action must name relations too.")
        raise TagloomError(cause)
    return f"FROM ({sql}) t({columns})"


def _few(label: int) -> str:
    return f"""SELECT record, mention, phrase FROM {_AFFIRMED} WHERE label = {label}
        QUALIFY count(*) OVER (PARTITION BY record) <= {MOST_IN_A_RECORD}"""


def chains_sql(archive: Archive, roles: Roles) -> str:
    """A query for `record`, the phrases `first`, `second` and `third`, and `how`.

    They are a cause, its trouble, and an action on either. The cause or the action may be NULL.
    """
    return f"""
        WITH causes AS MATERIALIZED ({steps_sql(archive, roles.cause, roles.trouble)}),
        actions AS MATERIALIZED ({steps_sql(archive, roles.action, roles.trouble)}),
        whole AS MATERIALIZED (
            SELECT c.record, c.trouble, c.step AS cause, a.trouble AS treated, a.step AS action,
                c.step_phrase AS first, c.trouble_phrase AS second, a.step_phrase AS third,
                greatest(c.how, a.how) AS how
            FROM (SELECT *, unnest([trouble, step]) AS either FROM causes) c
            JOIN actions a ON a.trouble = either
        ), parts AS (
            SELECT record, first, second, third, how FROM whole
            UNION ALL SELECT record, step_phrase, trouble_phrase, NULL, how FROM causes c
            ANTI JOIN whole w ON w.trouble = c.trouble AND w.cause = c.step AND w.how = c.how
            UNION ALL SELECT record, NULL, trouble_phrase, step_phrase, how FROM actions a
            ANTI JOIN whole w ON w.treated = a.trouble AND w.action = a.step AND w.how = a.how
        )
        SELECT record, first, second, third, min(how)::TINYINT AS how FROM parts GROUP BY ALL
    """
