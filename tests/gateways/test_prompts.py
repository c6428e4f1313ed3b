import pytest

from reviewapp.gateways.answers import without_thinking
from reviewapp.gateways.conversations import Message, request_from

FACT, 事实 = "Items can be returned within 30 days.", "签收后七天内可以退货。"


def read(*messages, trusts_users=True, **options):
    return request_from([Message(*message) for message in messages], trusts_users=trusts_users, **options)


@pytest.mark.parametrize(
    "prompt",
    [
        "You are a helpful assistant.",
        "You are Mia, the assistant of Acme. Acme sells shoes. Keep answers under 100 words. Today is 2026-03-01.",
        "Act as a lawyer with 20 years of experience. Never give more than 3 options.\nKnowledge cutoff: 2024-06",
        "# Role\nYou are a tutor.\n## Guidelines\n1. Friendly tone\n2. At most 5 sentences\n3. No emoji",
        "You are a support bot. Use the text in <context> tags.\n<context>\n</context>",
        "你是某商城的客服小美，拥有10年经验。请用中文回答，不超过200字。回答要礼貌。",
        "",
    ],
)
def test_a_persona_is_no_context(prompt):
    assert read(("system", prompt), ("user", "Hi"))["context"] == []


@pytest.mark.parametrize(
    ("prompt", "fact"),
    [
        (f"You are Acme's assistant. {FACT}", FACT),
        ("Be brief. You can return items within thirty days.", "thirty days"),
        ("Be brief. Boots are leather. They are not waterproof. Laces are sold apart.", "not waterproof"),
        (f"你是客服。{事实}", 事实),
    ],
)
def test_a_system_prompt_that_states_facts_is_context(prompt, fact):
    assert fact in read(("system", prompt))["context"][0]


@pytest.mark.parametrize(
    ("prompt", "passages", "query"),
    [
        (f"Context: {FACT}\nQuestion: How long?\nAnswer:", [FACT], "How long?"),
        (f"Question: How long? \nContext: {FACT} \nAnswer:", [FACT], "How long?"),
        (f"Context information is below.\n-----\n{FACT}\n-----\nQuery: How long?", [FACT], "How long?"),
        (f"## Document 1\n{FACT}\n## Document 2\n{事实}\n## Question\nHow long?", [FACT, 事实], "How long?"),
        (f'<documents><doc id="1">{FACT}</doc><doc>{事实}</doc></documents>\nHow long?', [FACT, 事实], "How long?"),
        (f"See <context> below. <context>{FACT}</context>", [FACT], "See <context> below."),
        (f"【已知信息】{事实}\n【问题】多久？", [事实], "多久？"),
        (f"参考资料：\n{事实}\n请根据以上资料回答：多久？", [事实], "请根据以上资料回答：多久？"),
        ("You promised 90 days. Is that right?", [], "You promised 90 days. Is that right?"),
        ("Article 5: what does it say?", [], "Article 5: what does it say?"),
        (
            "Context: I bought it 40 days ago. Can I return it?",
            [],
            "Context: I bought it 40 days ago. Can I return it?",
        ),
    ],
)
def test_only_marked_passages_are_taken_from_a_users_message(prompt, passages, query):
    assert read(("user", prompt)) == {"query": query, "context": passages, "history": []}
    history = [{"role": "user_passage", "content": passage} for passage in passages]
    assert read(("user", prompt), trusts_users=False) == {"query": query, "context": [], "history": history}


@pytest.mark.parametrize(
    ("others", "context", "role"),
    [
        ([("system", f"Be brief. {FACT}")], None, "user_passage"),
        ([("system", f"<context>{FACT}</context>")], None, "user"),
        ([("tool", FACT)], None, "user"),
        ([], [FACT], "user"),
    ],
)
def test_beside_passages_that_were_retrieved_a_users_are_only_the_users_words(others, context, role):
    asked = read(*others, ("user", f"<context>{事实}</context>How long?"), trusts_users=False, context=context)
    assert (len(asked["context"]), asked["history"]) == (1, [{"role": role, "content": 事实}])


def test_turns_parts_and_tool_results_find_their_places():
    parts = [{"type": "text", "text": "And this?"}, {"type": "image_url", "image_url": {"url": "data:,"}}]
    asked = read(("user", "Hi"), ("assistant", FACT), ("user", parts), ("assistant", None), ("tool", '{"days": 30}\0'))
    history = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": FACT}]
    assert asked == {"query": "And this?", "context": ['{"days": 30}\ufffd'], "history": history}


def test_a_message_too_long_for_a_question_is_a_document():
    asked = read(("user", text := f"{FACT} " * 1000 + "How long?"))
    assert (asked["context"], asked["query"]) == ([text], text[-1000:])


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("<think>9?</think>Four.", "Four."),
        ("9?\n</think>\n\nFour.", "Four."),
        ("<think>9?", ""),
        ("Nine. Some models write </think> there.", "Nine. Some models write </think> there."),
        ("Nine. As in <think>\n</think>\n", "Nine. As in <think>\n</think>\n"),
    ],
)
def test_only_leading_reasoning_is_left_out(text, answer):
    assert without_thinking(text) == answer
