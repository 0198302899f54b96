from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from treeseeker.tools.reading import read_file

FILLER = "The tide came in and went out again over the flats. " * 18


def titles(index, query, limit=5, since=None):
    return [document.title for document in index.search(query, limit, since)]


def text_of(document):
    return " ".join(passage.text for passage in document.passages)


def test_spellings_of_one_word_meet_in_both_directions(index_of):
    pairs = [
        ("Almodóvar", "ALMODOVAR"),
        ("Şahinpınarı", "sahinpinari"),
        ("Łódź", "lodz"),
        ("Tromsø", "tromso"),
        ("İzmir", "izmir"),
        ("Straße", "STRASSE"),
        ("Αθήνα", "ΑΘΗΝΑ"),
        ("Hawaiʻi", "Hawai'i"),
        ("O’Brien’s", "o'brien"),
        ("Cafe\u0301", "café"),
        ("ＸＬ５００", "xl500"),
        ("Acme™", "acme"),
        ("directed", "directing"),
    ]
    for side in (0, 1):
        index = index_of(*((f"n{n}", pair[side]) for n, pair in enumerate(pairs)))
        found = [titles(index, pair[1 - side]) for pair in pairs]
        assert found == [[f"n{n}"] for n in range(len(pairs))]


def test_scripts_without_spaces_are_searched(index_of):
    index = index_of(
        ("a", "大会2031年在上海举办，主办方是ACME公司。"),
        ("b", "海上的风很大，船上有一只猫。"),
        ("c", "東京タワーは港区にある電波塔です。"),
        ("d", "서울은 한국의 수도이다."),
    )
    best = {"上海": "a", "海上": "b", "猫": "b", "acme": "a", "タワーの場所": "c", "서울": "d"}
    assert {query: titles(index, query)[0] for query in best} == best


def test_an_entitys_own_page_comes_before_pages_that_mention_it(index_of):
    index = index_of(
        ("Ida Marr", "Ida Marr directed Low Tide. She directed Low Tide, the film, in 1991."),
        ("Low Tide (1991 film)", "A drama by Ida Marr about a fishing town in its last winter."),
        ("Low Tide (1950 film)", "A comedy directed by Tom Reed."),
        ("Tom Reed", "An actor, born in Leeds, who married Ida Marr. Ida Marr was his agent."),
        *((f"Other {n}", "He was born in a town and directed a film.") for n in range(20)),
    )
    assert titles(index, "Who directed Low Tide (1991 Film)?")[0] == "Low Tide (1991 film)"
    assert titles(index, "When was Ida Marr born?")[0] == "Ida Marr"


def test_words_side_by_side_beat_the_same_words_apart(index_of):
    index = index_of(("x", "river old mill red"), ("y", "old mill red river"))
    assert titles(index, "red river") == ["y", "x"]


def test_a_query_is_never_syntax(index_of):
    index = index_of(("Otters", "An otter swims."))
    queries = ['"otter', "-otter", "NOT otter", "year:otter", "otter^(", "otter \ud83d\0", "otter*"]
    assert [titles(index, query) for query in queries] == [["Otters"]] * len(queries)
    assert titles(index, "otter " + " ".join(map(str, range(5000)))) == ["Otters"]


def test_nothing_to_look_for_finds_nothing(index_of):
    index = index_of(("Otters", "The otter swims."))
    assert [titles(index, query) for query in ["", " ", "*", "the walrus"]] == [[]] * 4
    assert titles(index, "otter", limit=0) == []


def test_a_name_made_of_function_words_is_found(index_of):
    index = index_of(("The Who", "A band."), ("Farms", "Its budget."), ("Health", "WHO budget."))
    assert titles(index, "The Who")[0] == "The Who"
    assert titles(index, "What is WHO's budget?")[0] == "Health"


def test_a_long_document_gives_its_best_passages_in_order(docs, index):
    paragraphs = [FILLER] * 30
    paragraphs[3], paragraphs[12] = f"An otter. {FILLER}", f"A holt. {FILLER}"
    paragraphs[29] = f"The otter holt is by the weir. {FILLER}"
    (docs / "long.txt").write_text("\n\n".join(paragraphs))
    [original] = read_file(docs / "long.txt", pytest.fail)

    [found] = index.search("otter holt tide", 5)

    best = [
        (n, p.text)
        for n, p in enumerate(original.passages)
        if "otter" in p.text or "holt" in p.text
    ]
    assert [(p.position, p.text) for p in found.passages] == best
    assert (found.whole, found.digest) == (False, original.digest)
    assert index.open(found.uri).model_dump() == original.model_dump()


def test_a_short_document_comes_whole(index_of):
    index = index_of({"title": "Otters", "text": "They swim.", "id": "o", "published": "2024-03"})
    [found] = index.search("swim", 5)
    assert found.whole
    assert found == index.open(found.uri)


def test_one_long_document_does_not_crowd_out_the_rest(index_of):
    long = "\n\n".join([f"Otter, otter. {FILLER}"] * 300)
    index = index_of(("Otter", long), ("Rivers", f"An otter. {FILLER}"), ("Seas", "No mammals."))
    assert titles(index, "otter") == ["Otter", "Rivers"]
    assert titles(index, "otter", limit=1) == ["Otter"]
    assert text_of(index.open(index.search("otter", 1)[0].uri)).count("Otter, otter.") == 300


def test_since_drops_only_what_is_known_to_be_older(index_of):
    dates = ["2023", "2024-05", "2024-06-14", "2024", "2024-06", "2024-06-15", "2025", None]
    index = index_of(*({"title": str(day), "text": "otter", "published": day} for day in dates))
    assert set(titles(index, "otter", 10, date(2024, 6, 15))) == set(map(str, dates[3:]))


def test_records_with_one_uri_are_both_found_and_both_opened(index_of):
    url = "https://example.org/page"
    index = index_of(
        {"title": "Old", "text": "The otter left.", "url": url, "published": "2016"},
        {"title": "New", "text": "The otter is back.", "url": url, "published": "2024"},
    )
    assert {found.published for found in index.search("otter", 5)} == {"2016", "2024"}
    assert text_of(index.open(url)) == "The otter left. The otter is back."
    assert index.open(url).published is None


def test_open_gives_nothing_that_is_not_indexed(index_of, tmp_path, files_read):
    (tmp_path / "outside.txt").write_text("Private.")
    index = index_of(("Otters", "They swim."))
    outside = tmp_path / "outside.txt"
    assert [index.open(uri) for uri in [outside.as_uri(), str(outside), ""]] == [None] * 3
    assert files_read == ["records.jsonl"]


def test_threads_search_while_another_updates(index_of, docs):
    index = index_of(("Otters", "They swim."))

    def work(number):
        if number % 20 == 0:
            (docs / f"{number}.txt").write_text("Something else.")
            index.update()
        return titles(index, "swimming otters")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(60))) == [["Otters"]] * 60


def test_other_forms_of_a_word_are_found_in_the_document_s_language(index_of):
    texts = {
        "Vertrag": "Die Firma hat mit den Verträgen im März nichts mehr zu tun.",
        "cheval": "Les chevaux mangent dans les champs pendant la journée.",
        "firmar": "Los contratos fueron firmados ayer por la tarde en la oficina.",
        "договорами": "Договоры были подписаны вчера вечером в Москве.",
        "stormen": "Het dak van de huizen is gisteren door de storm vernield.",
    }
    index = index_of(*((str(n), text) for n, text in enumerate(texts.values())))
    assert [titles(index, word) for word in texts] == [[str(n)] for n in range(5)]


def test_the_word_as_asked_comes_before_its_other_forms(index_of):
    index = index_of(
        ("a", "The operator is old."),
        ("b", "The operation is old."),
        ("c", "Die Firma hat die Verträge im März gekündigt."),
        ("d", "Die Firma hat den Vertrag im März leider schon wieder gekündigt."),
    )
    orders = {"operation": "ba", "operator": "ab", "Vertrag": "dc", "Verträge": "cd"}
    assert {word: "".join(titles(index, word)) for word in orders} == orders


def test_an_identifier_comes_before_its_parts(index_of):
    index = index_of(
        ("prose", "The max WAL size is the max WAL size."),
        ("longer", "Set max_wal_size_mb, or max_wal_size_mb."),
        ("itself", f"Raise max_wal_size if checkpoints come too often. {FILLER[:600]}"),
    )
    assert titles(index, "What is MAX_WAL_SIZE?")[0] == "itself"
