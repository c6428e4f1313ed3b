from verification.models.reader_input import Hint, encode
from verification.text.keys import keys
from verification.training.reader import base_tokenizer


def test_each_word_is_told_where_else_it_occurs():
    claims, shown = "The receipts, refund, post, gift", "Bring a receipt."
    tokens = encode(base_tokenizer(), shown, claims, "A refund?", keys(f"{shown} Send it by post."))
    hints = {span.end: tokens.hints[place] for span, place in zip(tokens.spans, tokens.judged[1:], strict=False)}
    assert {word: hints[claims.index(word) + len(word)] for word in claims.replace(",", "").split()} == {
        "The": Hint.NONE,
        "receipts": Hint.IN_EVIDENCE,
        "refund": Hint.IN_QUERY,
        "post": Hint.IN_OTHER_LINES,
        "gift": Hint.NOWHERE,
    }
