"""What the cues say of the span in brackets."""

import pytest
from pydantic import ValidationError

from tagloom.text.denial.marking import Cues
from tagloom.text.denial.meaning import DENIED, IN_DOUBT, meaning_of
from tagloom.text.denial.own import OwnCues
from tagloom.text.denial.settings import CueSettings
from tagloom.text.document import Span

CASES = {
    DENIED: [
        *("No [leak] found.", "NO OIL [LEAKS] FOUND", "no cracks, dents or [scoring] on the shaft"),
        *("The seal wasn’t [leaking].", "[Cracks] were not found.", "[Leaks]: none"),
        *("Ran for a day without any [vibration].", "Nobody was [hurt].", "no&nbsp;[leak]"),
        *("[漏れ]はなかった。", "[漏れ]や亀裂等の異常は認められなかった。", "油は[漏れ]ていない。"),
        *("Fitters have not [replaced the seal].", "No teeth were [broken]."),
        *(
            "A [fire] did not occur.",
            "No other visible belt [damage]",
            "幸い[負傷]者はいなかった。",
        ),
        *("配管が[破損]することはなかった。", "[火災]は免れた。", "[漏れ]た形跡は見られない。"),
        *("[ｸﾗｯｸ]なし", "[破損]のおそれはない。"),
    ],
    IN_DOUBT: [
        *("Possible [crack] in the weld", "A [leak] cannot be ruled out.", "[bearing wear]?"),
        "It is possible that the [bearing overheated].",
        *("[破損]するおそれがある。", "[腐食]と思われる。"),
    ],
    None: [
        *("She climbed without a harness and [fell].", "腐食による[破損]ではなかった。"),
        *("The [leak] was not reported until May.", "She didn't report [injury] that day."),
        *("We did not find out about [damage].", "Then without warning a [beam] fell."),
        *("He slipped, trying not to [fall].", "It was a no lost time [accident]."),
        *("[破損]することがないよう締めた。", "[亀裂]が気づかないうちに広がった。"),
        *("NO [ARM] MOVEMENT", "LH NO [3] IDLER", "Neither [fan] will run.", "No [cab] radio"),
        *("With no spare, fitters [cut the belt].", "No injuries, [fan tripped]."),
        *("Without warning the [fan tripped].", "As soon as possible we [cut the belt]."),
        "[ボルト]だけでなく、ナットも緩むおそれがある。",
        *("Engine [won't start]", "[pump] not working", "pump not [working]", "[no power] to fan"),
        *("No [brakes] on the truck", "No leak in the [pump].", "no [pump] damage", "No. 2 [leak]"),
        *("No cracks, but a [leak].", "No cracks. [Leak] at the seal.", "The vent [leaked]."),
        *("No leaks were found, [shaft worn]", "He did not report the [injury]."),
        *(
            "ポンプが[作動しない]。",
            "ポンプが[作動]しない。",
            "[ポンプ]が作動しない。",
            "[動か]ない",
        ),
        *("[ポンプ]の異常はなかった。", "[漏れ]があり、亀裂はなかった。", "[漏れ]ないよう締めた。"),
    ],
}


def meaning(marked, **own):
    start, end, text = marked.index("["), marked.index("]") - 1, marked.translate({91: "", 93: ""})
    language = "ja" if max(text) > "ぁ" else "en"
    return Cues(language, OwnCues.of(CueSettings(**own))).meanings(
        text, [Span(start, end, "Trouble")]
    )[0]


@pytest.mark.parametrize(("text", "meant"), [(t, m) for m, own in CASES.items() for t in own])
def test_the_built_in_cues(text, meant):
    assert meaning(text) == meant


def test_a_users_cues_come_first_and_match_whole_words():
    own = {"denied": ["Clear of ...", "…は見送り"], "neither": "no ... test"}
    assert (
        meaning("Now clear of the [debris].", **own) == meaning("[交換]は見送り", **own) == DENIED
    )
    assert meaning("nuclear of [debris]", **own) is meaning("No [leak] test yet", **own) is None
    with pytest.raises(ValidationError, match="where the span stands"):
        CueSettings(denied=["clear of"])


def test_a_corpus_may_have_its_own_word_for_denial():
    names = (
        "Negation",
        "assertion=absent",
        "is_negated=yes",
        "Speculation",
        "negated=no",
        "side=left",
    )
    assert list(map(meaning_of, names)) == [DENIED, DENIED, DENIED, IN_DOUBT, None, None]
