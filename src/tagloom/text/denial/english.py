"""English cues, in the manner of NegEx (Chapman et al. 2001), but with a tighter scope.

In trouble reports a negative word is often the trouble itself: "pump not working", "no power". So
"not" denies only a word for a fault, and "no" denies nothing that a machine needs.
"""

import re

from tagloom.text.denial.meaning import DENIED, IN_DOUBT
from tagloom.text.denial.rules import Place, Rules


def _any(words: str) -> str:
    """Parted by spaces. An underscore stands for a space inside one."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


_FAULT = _any(
    r"leak\w* crack\w* damag\w* br(?:oke|eak)\w* fractur\w* injur\w* hurt\w* harm\w* pain\w* "
    r"worn wear corro\w* rust\w* loose\w* bent burn\w* overheat\w* vibrat\w* fail\w* fault\w* "
    r"defect\w* block\w* clog\w* stuck seiz\w* tripp\w* contaminat\w* abnormal\w* bleed\w* bled "
    r"swell\w* swollen sore\w* tender\w* enlarged distended dilated infect\w* affected ruptur\w* "
    r"torn bruis\w* lacerat\w* dislocat\w* sprain\w* discomfort problems? issues? symptom\w* "
    r"fire smok\w* nois\w* dizz\w* ill sick acute\w* distress\w* jaundiced "
    r"\w+(?:otic|emic|ardic|argic|pneic|retic|febrile) agitat\w* confus\w* lighthead\w* "
    r"incontinen\w* accidents? incidents? fall fell electrocut\w* struck"
)
_NEEDED = _any(
    r"power pressure flow output signal brakes? braking drive start steering lights? air oil fuel "
    r"water coolant grease charge display response function\w* movement control guards? gloves? "
    r"traction cooling heat heating communications? comms reading voltage supply "
    r"controls gauges? horn radio belts? hydraulics? lube backlight cameras? revs working "
    r"protection ppe"
)
_SEEN = _any(
    r"found seen noted observed detected identified present evident apparent reported visible "
    r"appreciated demonstrated visuali[sz]ed elicited recorded confirmed sustained suffered felt "
    r"noticed palpable palpated heard"
)
_NOT = r"(?:\bnot|n't|\b(?:is|was|were|did|do|does|has|had|wo|ca)nt|\bnever|\bnor)"
_SEE = _any(
    r"(?:have|has|had|having) show\w* reveal\w* demonstrat\w* exhibit\w* complain\w*_(?:of|about) "
    r"report\w* experienc\w* fe(?:el|lt)\w* notic\w* suffer\w* sustain\w* receiv\w* develop\w* "
    r"f(?:i|ou)nd(?!_out) requir\w* involv\w* been detect\w* observ\w* identif\w* indicat\w* "
    r"suggest\w* cause\w* result\w*_in related_to_any "
    r"endorse\w* describ\w* associated_with appreciat\w* express\w* note\w* appear\w* seem\w* see"
)
_NOBODY = r"\b(?:no one|nobody|nothing|none)\b"
_DENIES = re.compile(
    r"\b"
    + _any(
        r"no(?!-|_one) without w/o den(?:y|ies|ied|ying) (?:neg|negative|-?ve)_for nil "
        r"free_(?:of|from) absence_of neither rule[ds]_out unremarkable_for resolution_of "
        r"not_(?:be_)?(?:consistent_with|typical_for)"
    )
    + rf"(?![\w/])|(?P<verb>{_NOT} (?:\w+ly |been |yet )?{_SEE}\b)|(?P<bare>{_NOT}\b|{_NOBODY})"
)
_NO_DENIAL = re.compile(
    r"\s*(?:significant |interval )?(?:changes? in|increase|doubt|only|idea|way|warning|"
    r"treatment|lost.time|(?:\w+ )?diagnosis for)\b"
)
# What someone did not report still happened, and "could not" or "not to" tells of a try or an aim.
_UNTOLD = re.compile(
    r"(?:\b(?:did|was|were|had|has|been) ?n(?:ot|'?t)|\bnever) (?:\w+ )?report\w*$"
)
_NOT_AN_EVENT = re.compile(r"\b(?:c|w)ould ?n(?:ot|'?t)$|\b(?:try\w*|tried|as|order|careful) not$")
_DOUBTS = re.compile(
    r"\b"
    + _any(
        r"(?<!as_)(?<!if_)possibl[ey] probabl[ey] "
        r"suspect(?:ed|s)? suspici(?:on|ous)_(?:of|for) likely query "
        r"questionable rule_out r/o concern(?:ing)?_for (?:may|might|could)_(?:be|have|represent) "
        r"(?:cannot|can't|could_not)_(?:rule_out|exclude) presumed suggestive_of perhaps whether "
        r"(?:appear|seem)(?:s|ed)?_to_(?:be|have) check(?:ed)?_for inspect(?:ed)?_for"
    )
    + r"\b"
)
_ASIDE = re.compile(r"\([^()]*\)")
# A cue does not reach past a new clause.
_NEW_CLAUSE = re.compile(
    r"[;()]|\b"
    + _any(
        r"but however although though yet except aside apart other_than besides because due_to "
        r"secondary_to which who that when while until so then causing caused resulting leading "
        r"since after before presents? presented complain(?:s|ed|ing) positive "
        r"just only still he she they "
        r"it we i employee ee patient and_(?:the|an?|his|her|was|were|is|has|had)"
    )
    + r"\b"
)
_VERB = re.compile(rf"\b(?:is|are|was|were|has|had|will|(?!visible|apparent){_SEEN}(?! *$))\b")
_LAST_VERB = re.compile(r"\b(?:is|are|was|were) $")
# After one of these comes the place or the source of a finding, which is not itself denied.
_PLACE = re.compile(r"\b(?:in|on|at|from|to|inside|around|near|under|during|with|by|into)\b")
_NEXT_ITEM = re.compile(r",|\b(?:or|nor)\b")
_EVIDENCE = re.compile(r"\b(?:evidence|findings?|signs?) (?:to suggest|to indicate|for)\b")
_IS = r"\s*:?\s*(?:(?:is|are|was|were|has|have|had|been|now|also|\w+ly) ?)*"
_DENIED_AFTER = re.compile(
    rf"{_IS}(?:{_NOT} (?:been )?(?:\w+ly )?(?!reported){_SEEN}|ruled out|absent|excluded|"
    r"negative|d(?:id|oes) ?n(?:ot|'?t) (?:occur|happen|recur|result)|"
    r"denied(?! \w))\b|\s*[:=-]\s*(?:none|nil|no)\s*(?:$|[.,;]|found)|-free\b| free\b(?! \w)"
)
_DOUBTED_AFTER = re.compile(
    rf"\s*\?|{_IS}(?:suspected|possible|likely|unlikely|(?:cannot|can't|could not) be "
    r"(?:ruled out|excluded)|not (?:been )?(?:ruled out|excluded))\b"
)
_OWN_NEGATION = re.compile(rf"\b(?:no|without|cannot|unable)\b|{_NOT}\b")
_NAMES_A_FAULT = re.compile(rf"\b{_FAULT}\b")
_NAMES_A_NEED = re.compile(rf"(?:[\w/]+ ){{0,2}}{_NEEDED}\b")
_NUMBER = re.compile(r"[\s.:'#]*\d")  # after "No", as in "No. 2 roller"
_FAULT_FOLLOWS = re.compile(rf" (?!n?or |and )(?:\w+ )?{_FAULT}\b")
_WORDS_AFTER_NOT = re.compile(
    r"(?:\s+(?:\w+ly|be|been|being|get|got|to|in|any|an?|very|\w+ or|else|was|were|is|"
    r"become))*\s*"
)
_DEFINITE = re.compile(r"\s*(?:the|this|that|his|her|their)\b")
_NEW_SUBJECT = re.compile(r"(?<!\bof)(?<!\bor)(?<!\bfor)(?<=[\w,]) the\b")
_BEFORE_CIRCUMSTANCE = re.compile(r"\s*(?:with|due to|because of)?\s*")
_OWN_VERB = re.compile(r"\b(?:is|was|were)\b|\w \w{3,}ed$")
_PAST = re.compile(r"(?:\w{3,}ed|fell|broke|cut|hit|struck)\b")
_REPAIR = re.compile(_any("replac repair fix chang[ei] clean overhaul servic inspect renew"))
_FARTHEST, _FARTHEST_DOUBT = 5, 4  # words from a cue, or from the last comma of a list


def _reaches(between: str, farthest: int) -> bool:
    between = _ASIDE.sub("", _EVIDENCE.sub("", between))
    *earlier, item = _NEXT_ITEM.split(between)
    if _NEW_CLAUSE.search(between) or _PLACE.search(item) or _VERB.search(item):
        return False
    # After "no leaks were found, ..." a comma opens a clause, and is no part of a list.
    return len(item.split()) <= farthest and not any(map(_VERB.search, earlier))


def _opens_a_clause(cue: re.Match[str], between: str, place: Place) -> bool:
    """As in "With no spare, fitters [waited]", or "No injuries, the [pump tripped]"."""
    if _NEW_SUBJECT.search(between) or (between.endswith(" and ") and _PAST.match(place.phrase)):
        return True
    if "," not in between:
        return False
    is_a_circumstance = _BEFORE_CIRCUMSTANCE.fullmatch(place.before[: cue.start()])
    has_verb = _OWN_VERB.search(place.phrase) and not _NEXT_ITEM.search(place.after)
    return bool((is_a_circumstance and (cue.start() or cue[0] == "without")) or has_verb)


def _is_denied_by(cue: re.Match[str], place: Place) -> bool:
    between, is_fault = place.before[cue.end() :], _NAMES_A_FAULT.search(place.phrase)
    rest = between + place.phrase + place.after
    if cue[0] in ("no", "without") and (_NO_DENIAL.match(between) or _NUMBER.match(rest)):
        return False
    if cue[0] == "neither" and " nor " not in rest and not is_fault:
        return False  # "neither engine will start"
    if _UNTOLD.search(up_to_cue := place.before[: cue.end()]) and " any " not in between:
        return False
    if cue["bare"]:
        is_meant = (is_fault or _REPAIR.match(place.phrase)) and not _NOT_AN_EVENT.search(up_to_cue)
        return bool(is_meant and _WORDS_AFTER_NOT.fullmatch(between))
    if _opens_a_clause(cue, between, place):
        return False
    if cue["verb"] and (_DEFINITE.match(between) or not (is_fault or " any " in between)):
        return False  # "did not report the injury", "did not have gloves"
    if not is_fault and (_NAMES_A_NEED.match(rest.strip()) or _FAULT_FOLLOWS.match(place.after)):
        return False  # "no brakes", and the pump in "no pump damage"
    if is_fault and len(between.split()) <= 3:
        between = _LAST_VERB.sub("", between)  # "no bones were broken"
    return _reaches(between, _FARTHEST)


def _meaning(place: Place) -> str | None:
    if _OWN_NEGATION.search(place.phrase):
        return None
    if _DOUBTED_AFTER.match(place.after):
        return IN_DOUBT
    doubt = max(_DOUBTS.finditer(place.before), key=re.Match.end, default=None)
    for cue in _DENIES.finditer(place.before, doubt.end() if doubt else 0):
        if _is_denied_by(cue, place):
            return DENIED
    if _DENIED_AFTER.match(place.after):
        return DENIED
    between = place.before[doubt.end() :].removeprefix(" that") if doubt else ""
    return IN_DOUBT if doubt and _reaches(between, _FARTHEST_DOUBT) else None


_FIRST_LETTERS = (
    r"no(?:t|ne|r|body|thing)?\b ve_for never nil neither neg without "
    r"w/o den[iy] free absen rule resol unremark exclu "
    r"possibl probabl suspect suspici likely unlikely quer question r/o concern may\b might could "
    r"can(?:no|')t presum suggestive perhaps whether appear seem check inspect"
)
ENGLISH = Rules(re.compile(rf"\b{_any(_FIRST_LETTERS)}|n['’]t\b|{_NOT}|\?"), _meaning)
