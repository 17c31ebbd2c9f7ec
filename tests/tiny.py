"""Small corpora and real, small encoders for the neural tests."""

import random
import string

from tagloom.corpus.model import Document, Sentence, Span
from tagloom.corpus.tags import tags_to_spans
from tagloom.corpus.words import with_word_spans

SPECIALS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
PARTS = ["pump", "valve", "fan", "belt"]
FAULTS = ["tripped", "leaked", "stuck"]
FILLERS = ["the", "at", "night", "we", "saw", "that", "again", "today"]
LETTERS = string.ascii_lowercase + string.digits


def document(sentences, spans=None, name="d"):
    """`sentences` are lists of words, and `spans` a list of word spans for each."""
    text, built = "", []
    for words in sentences:
        offsets = []
        for word in words:
            offsets.append((len(text), len(text) + len(word)))
            text += word + " "
        built.append(Sentence(tuple(words), tuple(offsets)))
    bare = Document(name, text, (), tuple(built))
    return with_word_spans([bare], spans)[0] if spans else bare


def tagged(words, tags, name="d"):
    return document([words.split()], [tags_to_spans(tags.split())], name)


def reports(count, seed, trouble="Trouble", part="Part"):
    """Documents in which a part with a fault is a trouble, and a part alone is a part."""
    chance = random.Random(seed)
    documents = []
    for number in range(count):
        sentences, spans = [], []
        for _ in range(3):
            before = chance.choices(FILLERS, k=chance.randint(0, 3))
            named = [chance.choice(PARTS), chance.choice(FAULTS)][: chance.randint(1, 2)]
            sentences.append([*before, *named, *chance.choices(FILLERS, k=chance.randint(1, 3))])
            label = trouble if len(named) == 2 else part
            spans.append([Span(len(before), len(before) + len(named), label)])
        documents.append(document(sentences, spans, f"{seed}-{number}"))
    return documents


def save_encoder(folder, kind="bert", seed=0, words=(), tokenizer=None):
    """A three-layer encoder with random weights, whose limit is 24 pieces."""
    import torch
    import transformers

    vocabulary = [*SPECIALS, *PARTS, *FAULTS, *FILLERS, *words, *LETTERS]
    vocabulary += [f"##{letter}" for letter in LETTERS]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vocab.txt").write_text("\n".join(vocabulary) + "\n", encoding="utf-8")
    if tokenizer is None:
        made = transformers.BertTokenizer({word: at for at, word in enumerate(vocabulary)})
    else:
        made = tokenizer(str(folder / "vocab.txt"))
    made.save_pretrained(folder)
    inner = "hidden_dim" if kind == "distilbert" else "intermediate_size"
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        max_position_embeddings=24,
        pad_token_id=0,
        initializer_range=0.1,
        **{inner: 64},
    )
    torch.manual_seed(seed)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder
