"""Japanese cues, which follow what they deny.

A negative verb is often the trouble itself, as in 作動しない. So it denies only a word for a fault,
while "there was none" and "none was seen" deny any noun but one that a machine needs.
"""

import re

from tagloom.text.denial.meaning import DENIED, IN_DOUBT
from tagloom.text.denial.rules import Place, Rules

_FAULT = re.compile(
    "漏[れ洩えらり電水油]|もれ|損傷|破損|折損|欠損|破断|破裂|亀裂|き裂|割れ|ひび|クラック|変形|腐食|錆|"
    "さび|摩耗|磨耗|緩|ゆる[みんむ]|異[常状音臭変]|故障|不具合|不良|欠陥|問題|支障|障害|影響|被害|"
    "焼損|発火|火災|発煙|爆発|過熱|詰ま|つまり|固着|脱落|断線|短絡|劣化|汚[れ染]|傷|けが|ケガ|怪我|"
    "骨折|出血|痛|症状|発熱|不調|打撲|壊|事故|異物|振動|がた|ガタ|"
    "負傷|外傷|折れ|倒壊|崩[壊れ]|転[倒落]|墜落|感電|引火|延焼|破れ|切れ|外れ|剥[離が]|病|疾患"
)
_NEEDED = re.compile(
    "(?:反応|応答|出力|電源|圧力|電圧|信号|表示|効き|制動力?|余裕|強度|意識|呼吸|脈|返事|資格|"
    "経験|知識|手すり|手摺り?|覆い|カバー|ブレーキ|油|燃料)$"
)
_NOT = "(?:な(?:い|く|かっ|し)|無(?:い|く|かっ|し)|ません|ず)"
_IS_NOT = "(?:な(?:い(?!よう)|く(?!な)|かっ|し)|無(?:い|く(?!な)|かっ|し|$)|ありません|皆無)"
_NOT_DONE = f"(?:(?:てい|てお[らり]|てはい)?{_NOT})"
_NOT_SEEN = (
    "(?:(?:認め|みとめ|見|み|見受け|感じ)(?:られ)?|(?:確認|発見|検出|検知|観察|観測)(?:され|でき|出来)|"
    f"見当た[らり]|見つか[らりっ]|訴え(?:ることも)?|出|生じ|起[きこ][らりっ]?|発生[しせ]|負[わっ]|至[らりっ]|なら|"
    f"報告され|寄せられ|再現[しせ]|再発[しせ]|存在[しせ]|感じ|受け|伴[わっ]|残[らっ]|い|お[らり]){_NOT_DONE}"
)
_WORD = "[^、。はがもをにでと]"
# The rest of a list, as in 漏れ「や亀裂等の異常」はない.
_LIST = (
    f"(?:(?:[、,・や]|及び|および|又は|または|も){_WORD}{{1,10}}?){{0,5}}"
    f"(?:等|など|といった|したわけで)?(?:の?(?:よう)?[なの]?(?:異[常状]|発生|痕跡?|跡|形跡|兆候|徴候|所見|"
    "様子|症状|不具合|問題|損傷|外傷|傷病|変化|訴え|報告|事実|箇所|者|人|等|など))*"
)
_PARTICLE = "(?:について|に関して|まで|自体)?(?:[にで]?[はも]|が|を|に|の|[ :])?[、 ]?"
_ADVERB = (
    "(?:特に|とくに|全く|まったく|一切|何も|何ら|特段|ほとんど|いずれも|どこにも|特には|別段|"
    "現在まで|これまで|今のところ|外見上|見た目には|幸い(?:にも)?)?、?"
)
_DENIED_NOUN = re.compile(
    f"(?P<list>{_LIST}){_PARTICLE}{_ADVERB}(?:{_IS_NOT}|{_NOT_SEEN}|陰性|否定|免れ)"
)
_DENIED_VERB = re.compile(
    f"[はも]?(?:[しせじ]|され|[っいんまわられ])?(?:で(?=い))?い?{_NOT_DONE}(?!な[るっり]|よう)"
)
# As in 破損「することはなかった」 and 漏れ「た形跡はない」.
_DENIED_CLAUSE = re.compile(
    f"[ぁ-ん]{{1,7}}?(?:こと|わけ|もの|形跡|痕跡|様子|跡|箇所|事実)(?:で?[はも]|が)?{_ADVERB}"
    f"(?:{_IS_NOT}|{_NOT_SEEN})(?!よう)"
)
_DOUBTED = re.compile(
    "(?:(?:し|し?たり)?[、・や][^、。]{1,10}?|[ぁ-ん]{0,6}?)(?:おそれ|恐れ|虞|可能性|疑い|疑われ|かもしれ|"
    r"と(?:思われ|考えられ|推定|推測|みられ|見られ)|模様|らしい|の有無|\?)"
)
_DOUBT_DENIED = re.compile(f"[はもが]?{_IS_NOT}")
_OWN_NEGATION = re.compile("(?:ない|なく|なかっ|ません|せず|れず|きず|無[いくし]|なし)")


def _meaning(place: Place) -> str | None:
    phrase, after = place.phrase, place.after
    if doubt := _DOUBTED.match(after):
        return DENIED if _DOUBT_DENIED.match(after, doubt.end()) else IN_DOUBT
    if _OWN_NEGATION.search(phrase):
        return None
    if place.before.endswith("による") and after.startswith("では"):
        return None  # 腐食による破損ではない denies only the cause
    is_fault = _FAULT.search(phrase)
    if noun := _DENIED_NOUN.match(after):
        has_particle = after[noun.end("list") :][0] in "はがもをにの :" or not phrase[-1].isalpha()
        # Without a particle, the な of 動か「ない」 would pass for "there is none".
        is_noun = has_particle or not "ぁ" <= phrase[-1] <= "ん"
        # The pump in ポンプ「の異常」はない is only where the fault would be.
        is_its_owner = _FAULT.search(noun["list"]) and not is_fault
        if is_fault or (is_noun and not is_its_owner and not _NEEDED.search(phrase)):
            return DENIED
    is_denied = _DENIED_VERB.match(after) or _DENIED_CLAUSE.match(after)
    return DENIED if is_fault and is_denied else None


JAPANESE = Rules(
    re.compile(
        "な[いくかし]|無|ません|ず|陰性|否定|免れ|おそれ|恐れ|虞|可能性|疑|かもしれ|と[思考推み見]|模様|らしい|[?？]"
    ),
    _meaning,
)
