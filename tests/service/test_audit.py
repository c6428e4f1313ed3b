import pytest
from django.core.management import CommandError, call_command

from reviewapp.audit.chain import next_link, record, seal
from reviewapp.audit.models import Entry, Head
from reviewapp.audit.verifying import first_break, head


@pytest.fixture(autouse=True)
def chain(db):
    for number in range(5):
        record(None, "tested", details={"number": number, "large": 1e30, "name": "名"})
        if number % 2:
            seal()
    seal()


def entry(sequence):
    return Entry.objects.filter(sequence=sequence)


def test_an_untouched_chain_is_whole_and_may_grow_past_an_exported_head():
    exported = head()
    record(None, "tested")
    assert first_break() is first_break(exported) is None


@pytest.mark.parametrize("change", [{"actor": "user:x"}, {"body": "{}"}, {"domain": "legal"}, {"digest": "0"}])
def test_a_changed_entry_is_named(change):
    entry(3).update(**change)
    with pytest.raises(CommandError, match=r"Entry 3 .* was changed"):
        call_command("audit", "verify")


def test_an_entry_changed_before_it_was_sealed_is_named():
    Entry.objects.filter(pk=record(None, "tested").pk).update(action="other")
    assert first_break().startswith("Entry 6 ")


@pytest.mark.parametrize("sequence", [1, 3, 5])
def test_a_removed_entry_is_named(sequence):
    entry(sequence).delete()
    assert first_break().startswith(f"Entry {sequence} was removed")


def test_an_exported_head_finds_a_tail_that_was_cut_cleanly():
    exported = str(head())
    entry(5).delete()
    Head.objects.update(sequence=4, link=entry(4).get().link)
    assert first_break() is None
    with pytest.raises(CommandError, match="Entry 5 was removed"):
        call_command("audit", "verify", "--head", exported)


def test_an_exported_head_finds_a_chain_that_was_computed_again():
    exported, forged = head(), entry(5).get()
    forged.actor = "user:x"
    link = next_link(entry(4).get().link, forged.content_digest())
    entry(5).update(actor=forged.actor, digest=forged.content_digest(), link=link)
    Head.objects.update(link=link)
    assert first_break() is None
    assert "rewritten" in first_break(exported)
