import pytest
from openpyxl import Workbook

from tagloom.core.errors import InputError
from tagloom.formats.glossary import read_glossary

TERMS = {"Part": ["ball type valve", "feed pump", "fwp"], "Trouble": ["leak"]}


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "terms.csv").write_bytes(text.encode(encoding))
    return read_glossary(tmp_path / "terms.csv", encoding)


@pytest.mark.parametrize(
    "text",
    [
        "term,label,preferred form\nfwp,Part,feed pump\nball type valve,Part,\nleak,Trouble,\n",
        "fwp,Part,feed pump\r\nball type valve,Part,\r\n\r\nleak , Trouble,\r\n",
        "\ufeffNo;Category;Term\n1;Part;fwp\n2;Part;feed pump\n3;Part;ball type valve\n"
        "4;Trouble;leak\n",
        "Plant terms\n\n用語\t種別\t標準形\nfwp\tPart\tfeed pump\nball type valve\tPart\t\n"
        "leak\tTrouble\t\n",
        "ball type valve,Part\nfwp,Part\nfeed pump,Part\nleak,Trouble\nfwp,Part\n",
    ],
)
def test_it_reads_alike_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == TERMS


def test_a_workbook_and_shift_jis(tmp_path):
    book = Workbook()
    book.active.append(["term", "label"])
    book.active.append(["給水ポンプ", "部品"])
    book.save(tmp_path / "terms.xlsx")
    assert read_glossary(tmp_path / "terms.xlsx", "utf-8") == {"部品": ["給水ポンプ"]}
    assert read(tmp_path, "給水ポンプ,部品\n", "cp932") == {"部品": ["給水ポンプ"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pump\nvalve\n", "two columns or more"),
        ("term,label\n", "no terms"),
        ("term,label\npump,Part\nvalve,\n", "line 3: 'valve' has no label"),
        ("term,label\n,Part\n", "line 2: the row has no term"),
        ("".join(f"Part,pump {n}\n" for n in range(600)), "column of labels is the second"),
    ],
)
def test_a_bad_one_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)
