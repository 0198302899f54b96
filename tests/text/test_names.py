"""A claim names only what its source names, in whole words."""

import pytest

from treeseeker.text.names import is_grounded, named_in, ungrounded


@pytest.mark.parametrize(
    ("claim", "source", "missing"),
    [
        ("It is by Christina Anderson.", "Christopher Andersen", ["Christina", "Anderson"]),
        ("It is in Williamsburg.", "Williamstown", ["Williamsburg"]),
        ("Williamsburg is the capital.", "Williamstown is the capital.", ["Williamsburg"]),
        ("It is in Austria.", "Australia", ["Austria"]),
        ("It is in Niger.", "Nigeria", ["Niger"]),
        ("It is by Ann Williams.", "Ann William", ["Williams"]),
        ("It is by Ann Robert.", "Ann Roberts", ["Robert"]),
        ("It uses HTTPS.", "It uses HTTP.", ["HTTPS"]),
        ("It uses HTTP.", "It uses HTTPS.", ["HTTP"]),
        ("Anderson won.", "Bo Andersen won.", ["Anderson"]),
        ("It costs $5.", "It costs €5.", ["5 $"]),
        ("It is by Donald.", "McDonald", ["Donald"]),
        (
            "It has 7 in Orla: https://a.example/9",
            "It has 8.",
            ["Orla", "7", "https://a.example/9"],
        ),
    ],
)
def test_what_the_source_lacks_is_named(claim, source, missing):
    assert ungrounded(claim, source) == missing
    assert not is_grounded(claim, source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("It is Ann Ek's, and Charles’ too.", "Ann Ek and Charles"),
        ("Both PEPs are final.", "This PEP is final."),
        ("It is a PEP.", "Index of PEPs"),
        ("It keeps the WALs.", "wal_level"),
        ("It is in PEP 410.", "pep-0410.rst"),
        ("It is about Upgrade.", "pg_upgrade"),
        ("It writes a Record.", "XLogRecord"),
        ("It is by the Joneses and the Smiths.", "Ann Jones, Bo Smith"),
        ("It has two Trustees and three Authorities.", "trustee, authority"),
        ("It is in Tromso, by Jose Mueller.", "TROMSØ, José Müller"),
        ("It is by Jose\u0301 Mu\u0308ller.", "José Müller"),
        ("It is in the US, by McDonald.", "the U.S., Mc Donald"),
        ("It is in the U.S.", "the US"),
        ("It is a Norwegian ship.", "a ship from Norway"),
        ("It is an Australian ship.", "a ship from Australia"),
        ("It is Merkel's plan.", "Es ist Merkels Plan."),
        ("It raised 4.2 Million USD.", "It raised $4.2M."),
        ("It raised $4.2M.", "It raised $4.2 million."),
        ("Installation takes an hour.", "Installing takes an hour."),
        ("Release Managers decide.", "The Release Manager decides."),
        ("It is the European office.", "the office for Europe"),
    ],
)
def test_a_true_claim_passes_in_another_form(claim, source):
    assert ungrounded(claim, source) == []


def test_the_word_that_opens_a_second_sentence_is_a_name_only_if_the_source_has_one_like_it():
    source = "Lindgren stops the server and then copies the files."
    assert ungrounded("Stop the server. Afterwards copy the files.", source) == []
    assert ungrounded("Stop the server. Lindgreen copies the files.", source) == ["Lindgreen"]
    assert ungrounded("Stop the server. Then ask Ek.", source) == ["Ek"]


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("How do I restart the server?", []),
        ("What if I'm late for Orla?", ["Orla"]),
        ("When did Charles I die?", ["Charles I"]),
        ("Who directed I Am Legend?", ["I Am Legend"]),
    ],
)
def test_the_person_who_asks_is_no_name(question, names):
    assert named_in(question) == names
