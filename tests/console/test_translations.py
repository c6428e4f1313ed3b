import re

from scripts import translations


def test_every_message_has_a_chinese_translation():
    present = translations.translated()
    assert {message.text: path.name for message, path in translations.used().items() if message not in present} == {}


def test_no_translation_is_left_over():
    assert translations.translated() - translations.used().keys() == set()


def test_the_compiled_catalogue_is_current():
    assert translations.COMPILED.read_bytes() == translations.compiled(), "Run scripts/translations.py"


def test_translations_fill_in_only_what_their_messages_give():
    def places(text):
        return set(re.findall(r"%\(\w+\)\w|\{\w+\}", str(text)))

    assert [m.id for m in translations.catalogue() if m.id and places(m.string) - places(m.id)] == []
