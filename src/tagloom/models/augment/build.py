"""From prepared corpora to a variant's examples."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.files import atomic_folder, write_json
from tagloom.core.translation import tr
from tagloom.corpus.resampling import Documents, Resampling, sentence_numbers
from tagloom.encoders.passage import Passage
from tagloom.models.augment.examples import (
    FITS_FILE,
    NO_SENTENCE,
    PADS_FILE,
    Example,
    FitSentences,
    save_examples,
    save_scheme,
)
from tagloom.models.augment.maker import ViewMaker
from tagloom.models.augment.mention import swap_mentions
from tagloom.models.augment.plan import ViewPlan
from tagloom.models.augment.randpad import find_pads
from tagloom.models.augment.scheme import Side, TagScheme, joint_scheme, own_scheme, two_head_scheme
from tagloom.models.augment.settings import ViewSettings
from tagloom.models.augment.view import NO_ORIGIN, Excerpt, passages_of
from tagloom.models.sharing.joint import parse_label
from tagloom.text.document import Document, Span, labels_of, sentences_of, unchecked_by_sentence
from tagloom.text.glossary import GLOSSARY_FILE, Terms
from tagloom.text.tags import spans_to_tags, tag_set
from tagloom.text.words import in_layer, word_spans_of


@dataclass(frozen=True)
class Examples:
    scheme: TagScheme
    parts: dict[str, list[Example]]

    def save(self, folder: Path) -> None:
        save_scheme(folder, self.scheme)
        for name, examples in self.parts.items():
            save_examples(folder, name, examples)


@dataclass(frozen=True)
class VariantExamples:
    own: Examples
    pads: list[Excerpt]
    fits: list[FitSentences]
    joint: dict[str, Examples] = field(default_factory=dict)  # what each fit trains on instead

    def passages(self) -> list[Passage]:
        parts = (part for each in (self.own, *self.joint.values()) for part in each.parts.values())
        return passages_of(each.view for part in parts for each in part)

    def save(self, folder: Path, glossary: Terms | None = None) -> None:
        with atomic_folder(folder) as draft:
            write_json(draft / PADS_FILE, self.pads)
            write_json(draft / FITS_FILE, list(map(asdict, self.fits)))
            write_json(draft / GLOSSARY_FILE, glossary or {})
            self.own.save(draft)
            for fit, examples in self.joint.items():
                examples.save(draft / fit)


def build_examples(
    corpus: Resampling,
    labels: Sequence[str],
    settings: ViewSettings,
    joint: Mapping[str, tuple[Documents, Documents]] | None = None,
    layers: int = 1,
) -> VariantExamples:
    """Where the variant uses corpus B, `joint` has each fit's two corpora in the joint scheme."""
    plan, tags = ViewPlan.of(settings), tag_set(labels)
    _refuse_short_cycles(corpus.train, plan)
    pads = find_pads(corpus.train, plan)
    maker = ViewMaker(plan, pads)
    side: Side = "a" if joint else "network"
    splits = {"train": corpus.train, "held-out": corpus.held_out, "test": corpus.test}
    parts = {
        name: list(_examples(each, maker, tags, side, layers)) for name, each in splits.items()
    }
    parts["extra"] = list(_swapped(corpus.train, plan, tags, side))
    own = Examples(own_scheme(labels).model_copy(update={"layers": layers}), parts)

    def with_other(joint_a: Documents, joint_b: Documents) -> Examples:
        restored_b, train = [_restored_to_b(document) for document in joint_b], parts["train"]
        labels_b = labels_of(restored_b)
        if settings.other == "heads":
            scheme = two_head_scheme(labels, labels_b)
        else:
            pairs = {name: parse_label(name) for name in labels_of([*joint_a, *joint_b])}
            scheme = joint_scheme(_covering(pairs, labels, labels_b), labels, labels_b)
        if settings.other == "joint":
            train = _relabelled(train, corpus.train, joint_a, scheme.tags)
            other = _examples(joint_b, maker, scheme.tags, "network")
        else:
            other = _examples(restored_b, maker, tag_set(labels_b), "b")
        extra = [*parts["extra"], *(replace(each, sentence=NO_SENTENCE) for each in other)]
        return Examples(
            scheme.model_copy(update={"layers": layers}), {"train": train, "extra": extra}
        )

    fits = [
        FitSentences(
            fit.name,
            sentence_numbers(corpus.train, fit.learns),
            sentence_numbers(corpus.held_out, fit.predicts),
        )
        for fit in corpus.fits
    ]
    by_fit = {fit: with_other(*corpora) for fit, corpora in (joint or {}).items()}
    return VariantExamples(own, pads, fits, by_fit)


def _refuse_short_cycles(train: Documents, plan: ViewPlan) -> None:
    longest = max(map(len, sentences_of(train)))
    if plan.method == "cycle" and plan.f.positions(longest) <= longest:
        raise TagloomError(
            tr(
                "cycle needs f above every training sentence's length, and one has {longest} "
                "words. Set `views.f.size` to {least} or more, or use `form: stepped`.",
                longest=longest,
                least=longest + 1,
            )
        )


def _tag_numbers(spans: Sequence[Span], length: int, tags: Sequence[str]) -> list[int]:
    # Dev and test may have a label that training lacks. It is scored, but cannot be a target.
    return [tags.index(tag) if tag in tags else 0 for tag in spans_to_tags(spans, length)]


def _follow(origin: Sequence[int], gold: Sequence[int]) -> tuple[int, ...]:
    return tuple(0 if word == NO_ORIGIN else gold[word] for word in origin)


def _gold_tags(documents: Documents, tags: Sequence[str]) -> list[list[int]]:
    labelled = zip(sentences_of(documents), word_spans_of(documents), strict=True)
    return [_tag_numbers(spans, len(sentence), tags) for sentence, spans in labelled]


def _unchecked_tags(documents: Documents, tags: Sequence[str]) -> list[tuple[int, ...]]:
    by_sentence = unchecked_by_sentence(documents, [tag[2:] for tag in tags[1::2]])
    return [tuple(at for at, tag in enumerate(tags) if tag[2:] in each) for each in by_sentence]


def _examples(
    documents: Documents, maker: ViewMaker, tags: Sequence[str], side: Side, layers: int = 1
) -> Iterator[Example]:
    gold = _gold_tags(documents, tags)
    deeper = [_gold_tags(in_layer(documents, depth), tags) for depth in range(1, layers)]
    unchecked = _unchecked_tags(documents, tags)
    for number, views in enumerate(maker.views(documents)):
        for view in views:
            inner = tuple(_follow(view.origin, layer[number]) for layer in deeper)
            targets = _follow(view.origin, gold[number])
            yield Example(view, targets, side, number, (), inner, unchecked[number])


def _swapped(train: Documents, plan: ViewPlan, tags: list[str], side: Side) -> Iterator[Example]:
    if plan.method == "mention":
        sentences = [sentence.words for sentence in sentences_of(train)]
        unchecked = _unchecked_tags(train, tags)
        for swap in swap_mentions(sentences, word_spans_of(train), plan):
            targets = tuple(_tag_numbers(swap.spans, len(swap.view), tags))
            hidden = unchecked[swap.sentence]
            yield Example(swap.view, targets, side, swap.sentence, swap.donors, (), hidden)


def _restored_to_b(document: Document) -> Document:
    labelled = ((span, parse_label(span.label)[1]) for span in document.spans or ())
    return replace(document, spans=tuple(replace(span, label=b) for span, b in labelled if b))


def _covering(
    pairs: dict[str, tuple[str | None, str | None]], labels_a: Sequence[str], labels_b: list[str]
) -> dict[str, tuple[str | None, str | None]]:
    """The pairs of labels that this training knows, with at least one for each label."""
    known = {
        name: (a if a in labels_a else None, b if b in labels_b else None)
        for name, (a, b) in pairs.items()
    }
    unpaired = set(labels_a) - {a for a, _ in known.values()}
    return known | {f"{label}\tA": (label, None) for label in sorted(unpaired)}


def _relabelled(
    examples: list[Example], train: Documents, joint_a: Documents, tags: Sequence[str]
) -> list[Example]:
    """A sentence that the sharing chain left out, or had to guess at, keeps its own tags."""

    def places(documents: Documents) -> list[tuple[str | int, int]]:
        return [
            (each.id, sentence.start) for each in documents for sentence in each.sentences or ()
        ]

    joint_tags = dict(zip(places(joint_a), _gold_tags(joint_a, tags), strict=True))
    gold = [joint_tags.get(place) for place in places(train)]
    return [
        each
        if (found := gold[each.sentence]) is None or each.unchecked
        else replace(each, targets=_follow(each.view.origin, found), side="network")
        for each in examples
    ]
