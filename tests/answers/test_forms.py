import pytest

from tagloom.answers.groups.forms import Forms


@pytest.mark.parametrize(
    ("language", "forms", "other"),
    [
        ("en", ["leak", "Leaks", "LEAKING", "ｌｅａｋｅｄ"], "leakage"),
        ("en", ["wheel bearing", "Wheel  bearings", "wheel-bearing"], "wheel"),
        ("ja", ["ポンプ", "ﾎﾟﾝﾌﾟ"], "ランプ"),
        ("ja", ["油が漏れる", "油が漏れ", "油がもれる"], "水が漏れる"),
        ("en", ["change out", "changeout", "Changed out", "change\u2011out"], "change"),
        ("en", ["won't start", "wont start", "won’t start"], "start"),
        ("en", ["V-belt", "V\u2013belt", "v belts", "V-\u200bbelt"], "belt"),
        ("en", ["-5 V", "\u22125 V", "-5V"], "5 V"),
        ("en", ["ER- tumour", "ER\u2013 tumours"], "ER tumour"),
        ("en", ["pins 1-2", "pin 1\u20132"], "pin 12"),
        ("en", ["LED", "LEDs", "led"], "lead"),
        ("en", ["AIDS"], "aid"),
        ("en", ["windings", "winding"], "wind"),
        ("en", ["not able"], "notable"),
        ("ja", ["漏れ", "漏れた", "漏れている", "もれていました"], "漏れていない"),
        ("ja", ["緩み", "緩んだ", "緩んでいる", "ゆるむ"], "緩まない"),
        ("ja", ["作動しない", "作動しません", "作動しなかった"], "作動した"),
        ("ja", ["破損", "破損した", "破損する"], "破断"),
        ("ja", ["大飯発電所"], "大井発電所"),
        ("ja", ["-20℃", "－２０℃"], "20℃"),
        ("ja", ["油漏れ", "油洩れ", "油漏れ。"], "水漏れ"),
        ("ja", ["亀裂", "き裂"], "引き裂き"),
        ("en", ["IBM", "IBM.", "IBM,"], "IBM-"),
        ("und", ["Ｘ７", "x7"], "x8"),
    ],
)
def test_forms_of_one_phrase_are_grouped_and_no_others(language, forms, other):
    keys = [Forms(language).key(each) for each in (*forms, other)]
    assert len(set(keys[:-1])) == 1
    assert keys[-1] != keys[0]


def test_a_text_in_capitals_has_no_acronyms():
    assert Forms("en").key("FANS", in_capitals=True) == Forms("en").key("fan")
