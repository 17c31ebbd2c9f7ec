"""Small corpora and real, small encoders for the neural tests."""

import random
import string

from tagloom.encoders.record import EncoderRecord
from tagloom.encoders.settings import EncoderSettings
from tagloom.text.document import Document, Sentence, Span
from tagloom.text.tags import tags_to_spans
from tagloom.text.words import with_word_spans, word_spans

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


def spans_found(tagger, documents):
    return [each.spans for each in tagger.predict(documents)]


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


def record_of_width(width):
    """For a network whose vectors the test makes itself."""
    return EncoderRecord.of(dict(EncoderSettings(), sha256="", width=width))


def save_encoder(folder, kind="bert", seed=0, words=(), tokenizer=None, **settings):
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
        **{inner: 64} | settings,
    )
    torch.manual_seed(seed)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder


def save_byte_level_encoder(folder):
    """A ModernBERT, whose tokenizer has no class of its own and marks a word by its space."""
    import tokenizers
    import torch
    import transformers

    backend = tokenizers.Tokenizer(tokenizers.models.BPE())
    backend.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = tokenizers.pre_tokenizers.ByteLevel.alphabet()
    trainer = tokenizers.trainers.BpeTrainer(
        special_tokens=SPECIALS, initial_alphabet=alphabet, show_progress=False
    )
    backend.train_from_iterator([" ".join(["The", *PARTS, *FAULTS, *FILLERS])], trainer)
    backend.post_processor = tokenizers.processors.TemplateProcessing(
        single="[CLS] $A [SEP]", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    named = {f"{token[1:-1].lower()}_token": token for token in SPECIALS}
    transformers.PreTrainedTokenizerFast(tokenizer_object=backend, **named).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2}
    marks = {f"{name}_token_id": 0 for name in ("pad", "bos", "eos", "cls", "sep")}
    config = transformers.ModernBertConfig(
        vocab_size=backend.get_vocab_size(), num_attention_heads=2, **sizes, **marks
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder


def nested_reports(count, seed):
    """As `reports`, with each trouble's part labelled too. A belt is a part of a fan belt."""
    documents = []
    for each in reports(count, seed):
        sentences, spans = [list(s.words) for s in each.sentences], []
        for words, [span] in zip(sentences, word_spans(each), strict=True):
            at, own = span.start, [span]
            if span.label == "Trouble":
                own.append(Span(at, at + 1, "Part"))
            elif words[at] == "fan":
                words.insert(at + 1, "belt")
                own = [Span(at, at + 2, "Part"), Span(at + 1, at + 2, "Part")]
            spans.append(own)
        documents.append(document(sentences, spans, each.id))
    return documents


# An encoder with random weights needs a high rate.
FINE_TUNED = {"fine_tune": {"learning_rate": 0.01, "updates": 60}}
AIDED = {"train": {"spelling": True, "balance": True}}


def tuned_variant(train):
    """The papers' network on an encoder whose top layers learn."""
    encoder = {"tune_layers": 3, "tuned_outputs": 4}
    train = AIDED["train"] | {"head_first": True, "encoder_learning_rate": 0.0002} | train
    return {"views": {"method": "context"}, "encoder": encoder, "train": train}


def as_paragraphs(documents):
    """Their texts, with breaks that cannot pass for wrapping, as lines in lower case can."""
    return [each.text.replace("\n", "\u2029") for each in documents]
