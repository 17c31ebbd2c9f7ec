"""A student's pieces beside those of the tokenizer that it borrowed them from."""

import pytest
import torch
import transformers

from tagloom.models.fast.borrow import pieces_from
from tagloom.models.fast.pieces import Pieces

MARKS = [*".,?!:;'\"()-/%&"]
LATIN = ["café", "Müller", "naïve", "ÉCOLE", "señal", "façade", "pumps", "Unaffordable"]
JOINED = ["n't", "'s", "e.g.", "P-101A", "3.5", "o/h", "...", "1,000", "re\u00adseal", "New York"]
OTHER = ["がぎ", "ポンプ", "水ポンプ", "日本語", "。", "한국어", "насос", "Ελλάδα"]


def borrowed(name, folder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    torch.manual_seed(0)
    pieces_from(tokenizer, torch.randn(len(tokenizer), 2), 2).save(folder)
    pieces = Pieces.load(folder)
    return tokenizer, lambda word: [pieces.names[number] for number in pieces.cut(word)]


@pytest.mark.parametrize("case", ["uncased", "cased"])
def test_wordpiece_is_cut_as_bert_cuts_it(case, tmp_path):
    tokenizer, cut = borrowed(f"google-bert/bert-base-{case}", tmp_path)
    compared = 0
    for word in (*MARKS, *LATIN, *JOINED, *OTHER):
        if "[UNK]" not in tokenizer.tokenize(word):
            cases = map(tokenizer.tokenize, (word, word.capitalize(), word.lower()))
            fewest = min((each for each in cases if "[UNK]" not in each), key=len)
            assert cut(word) == [each[2:] if "##" in each else f" {each}" for each in fewest]
            compared += 1
    assert compared > len((*MARKS, *LATIN, *JOINED))


@pytest.mark.parametrize(
    ("name", "scripts"), [("roberta-base", []), ("xlm-roberta-base", OTHER)], ids=["BPE", "unigram"]
)
def test_other_vocabularies_lose_no_character_and_keep_their_whole_words(name, scripts, tmp_path):
    tokenizer, cut = borrowed(f"FacebookAI/{name}", tmp_path)
    assert "" not in cut("Ångström") + cut("Győr")  # where BPE has only bytes, an accent goes
    for word in (*MARKS, *LATIN, *JOINED, *scripts):
        assert "".join(cut(word)).strip().lower() == word.lower()
        theirs = [each for each in tokenizer.tokenize(word) if each != "▁"]
        if len(theirs) == 1:
            assert [each.strip() for each in cut(word)] == [word]
