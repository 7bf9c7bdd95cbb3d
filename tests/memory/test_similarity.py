import numpy
from model2vec import StaticModel
from tokenizers import Tokenizer, models, pre_tokenizers

from milliner.memory.similarity import nearest

ASKED = ["stock on hand", "sales by region", "sales by product last year"]


def test_questions_are_matched_by_their_rarer_words():
    assert nearest("sales by product", ASKED, 2) == [2, 1]
    assert nearest("turnover", ASKED, 2) == []


def test_with_embeddings_they_are_matched_by_meaning(tmp_path, monkeypatch):
    """A real model2vec model, of three words."""
    tokenizer = Tokenizer(models.WordLevel({"[UNK]": 0, "turnover": 1, "region": 2, "stock": 3}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    StaticModel(numpy.array([[0, 0], [1, 0.1], [1, 0], [0, 1]], "float32"), tokenizer).save_pretrained(tmp_path)
    monkeypatch.setenv("MILLINER_EMBEDDINGS", str(tmp_path))

    assert nearest("turnover", ASKED, 2) == [1]
