from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from tagloom.core.errors import TagloomError
from tagloom.encoders.passage import SEPARATOR
from tagloom.models.augment.build import build_examples
from tagloom.models.augment.examples import load_examples
from tagloom.models.augment.maker import ViewMaker
from tagloom.models.augment.plan import ViewPlan
from tagloom.models.augment.randpad import find_pads
from tagloom.models.augment.settings import ViewSettings
from tagloom.models.augment.view import NO_ORIGIN
from tagloom.text.tags import tags_to_spans
from tests.models.resamplings import with_dev
from tests.tiny import FAULTS, FILLERS, PARTS, document, reports, tagged

LABELS = ["Part", "Trouble"]
FORMS = [
    ({"form": "stepped"}, lambda size: 64 * -(-size // 48)),
    ({"form": "linear", "a": 2, "b": 3}, lambda size: 2 * size + 3),
    ({"form": "constant", "size": 70}, lambda size: 70),
]


def shown(view):
    return [w for text, start, stop in view.excerpts for w in text[start:stop] or [SEPARATOR]]


def numbered(size, prefix="w"):
    return [f"{prefix}{at}" for at in range(size)]


def views_of(sentences, pad_words=(), **settings):
    return ViewMaker(ViewPlan.of(ViewSettings(**settings)), pad_words).views([document(sentences)])


@given(st.integers(1, 60), st.integers(1, 10), st.sampled_from(FORMS), st.booleans())
def test_cycle_follows_the_papers_formula(size, n_aug, form, reuse):
    words, f = numbered(size), form[1](size)
    ring = [*words, SEPARATOR]
    expected = Counter(
        tuple(ring[(j - k * f // n_aug) % (size + 1)] for j in range(f)) for k in range(n_aug)
    )
    vectors = "reuse" if reuse else "encode"
    [views] = views_of([words], method="cycle", n_aug=n_aug, f=form[0], vectors=vectors)
    assert {tuple(shown(view)): view.count for view in views} == expected
    for view in views:
        assert shown(view) == [ring[at] for at in view.origin]
        assert not reuse or {each.passage for each in view.excerpts} <= {(), tuple(words)}


@given(st.integers(4, 40), st.integers(1, 4))
def test_a_sentence_too_long_for_a_constant_f_is_windowed(size, n_aug):
    f = {"form": "constant", "size": 4}
    [views] = views_of([numbered(size)], method="cycle", n_aug=n_aug, f=f)
    votes = Counter(at for view in views for at in view.origin * view.count)
    assert votes == dict.fromkeys(range(size), n_aug)
    assert max(map(len, views)) <= 4


@pytest.mark.parametrize("f", [{"form": "stepped", "size": 48}, {"form": "linear", "a": 1, "b": 0}])
def test_an_f_that_a_sentence_can_reach_is_refused(f):
    with pytest.raises(ValidationError, match="must exceed"):
        ViewSettings(method="cycle", f=f)


def test_training_refuses_a_constant_f_that_is_too_short():
    splits = {name: [tagged("a b c", "O O B-Part")] for name in ("train", "dev", "test")}
    settings = ViewSettings(method="cycle", f={"form": "constant", "size": 3})
    with pytest.raises(TagloomError, match="size` to 4"):
        build_examples(with_dev(**splits), LABELS, settings)


@pytest.mark.parametrize("vectors", ["encode", "reuse"])
def test_randpad_pads_with_words_that_are_never_in_a_span(vectors):
    train = [tagged("pump at night", "B-Part O O"), tagged("the night fan", "O B-Part I-Part")]
    settings = {"method": "randpad", "n_aug": 20, "n_pad": 2, "vectors": vectors}
    [views] = views_of([["x", "y"]], find_pads(train, ViewSettings(**settings)), **settings)
    assert sum(view.count for view in views) == 20
    assert {word for view in views for word in shown(view)} == {"x", "y", "at", "the"}
    assert {view.origin for view in views} == {(NO_ORIGIN, NO_ORIGIN, 0, 1, NO_ORIGIN, NO_ORIGIN)}


def test_randpad_depends_on_content_alone_and_a_new_word_changes_few_views():
    settings = {"method": "randpad", "n_aug": 1}
    train = [document([numbered(300, "pad")])]
    sentences = [[word] for word in numbered(200)]
    before = views_of(sentences, find_pads(train, ViewSettings(**settings)), **settings)
    pads = find_pads([document([["new"]]), *train], ViewSettings(**settings))
    after = views_of(sentences[::-1], pads, **settings)[::-1]
    assert sum(old != new for old, new in zip(before, after, strict=True)) <= 6
    assert len({shown(views[0])[0] for views in before}) > 80


def test_random_vector_pads_are_seeds_that_differ():
    [views] = views_of([["x"]], method="randpad", n_aug=3, pads="vectors")
    seeds = {word for view in views for word in shown(view)} - {"x"}
    assert len(seeds) == 6
    assert min(seeds) >= 0


@given(st.lists(st.integers(1, 12), min_size=1, max_size=12), st.integers(1, 4))
def test_context_views_show_each_sentence_among_its_real_neighbours(sizes, n_aug):
    sentences = [numbered(size, f"s{at}w") for at, size in enumerate(sizes)]
    text = " ".join(word for words in sentences for word in words)
    found = views_of(sentences, method="context", n_aug=n_aug, window=10)
    for words, views in zip(sentences, found, strict=True):
        assert sum(view.count for view in views) == n_aug
        for view in views:
            [excerpt] = view.excerpts
            assert shown(view) == words
            assert " ".join(excerpt.passage) in text
            assert len(excerpt.passage) <= max(10, len(words))


def test_context_windows_start_at_shifted_places():
    found = views_of([[word] for word in "abcdef"], method="context", n_aug=2, window=4)
    assert {"".join(view.excerpts[0].passage) for view in found[3]} == {"abcd", "cdef"}


@pytest.mark.parametrize("method", ["cycle", "randpad", "context", "mention"])
def test_tags_follow_their_words_into_every_view_and_through_the_files(method, tmp_path):
    splits = {name: reports(5, name) for name in ("train", "dev", "test")}
    built = build_examples(with_dev(**splits), LABELS, ViewSettings(method=method, n_aug=3))
    built.save(tmp_path / "views")
    parts, scheme = built.own.parts, built.own.scheme
    assert bool(parts["extra"]) == (method == "mention")
    for part, examples in parts.items():
        assert load_examples(tmp_path / "views", part) == examples
        for example in examples:
            tags = [scheme.tags[tag] for tag in example.targets]
            for word, tag in zip(shown(example.view), tags, strict=True):
                assert (tag == "O") == (word in (*FILLERS, SEPARATOR))
                assert (tag == "I-Trouble") == (word in FAULTS)


def test_a_swapped_mention_comes_from_its_donor():
    splits = {name: reports(6, name) for name in ("train", "dev", "test")}
    built = build_examples(with_dev(**splits), LABELS, ViewSettings(method="mention", n_aug=3)).own
    originals = [shown(example.view) for example in built.parts["train"]]
    assert any(shown(each.view) != originals[each.sentence] for each in built.parts["extra"])
    for example in built.parts["extra"]:
        [span] = tags_to_spans([built.scheme.tags[tag] for tag in example.targets])
        donated = [word for word in originals[example.donors[0]] if word in PARTS + FAULTS]
        assert shown(example.view)[span.start : span.end] == donated
