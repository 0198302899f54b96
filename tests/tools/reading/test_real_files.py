import random
import re
from collections import Counter

import lxml.html

from treeseeker.tools.reading import read_file


def text_of(path):
    return "\n".join(p.text for document in read_file(path, print) for p in document.passages)


def rows_of(path):
    lines = (line for line in text_of(path).split("\n") if " | " in line)
    return [dict(cell.split(": ", 1) for cell in line.split(" | ")) for line in lines]


def total(rows, column):
    return sum(int(re.sub("[, ]", "", row.get(column, "0"))) for row in rows)


def test_the_columns_of_a_table_with_two_header_rows_add_up_to_its_totals(shared_data):
    folder = shared_data / "suites/workbench/docs/office"
    *states, totals = rows_of(folder / "nics-background-checks-2015-11.pdf")
    assert (len(states), len(totals)) == (55, 25)
    for column in list(totals)[1:]:
        assert total(states, column) == total([totals], column), column


def test_a_table_of_fifteen_pages_adds_up_to_its_summary(shared_data):
    rows = rows_of(shared_data / "suites/workbench/docs/office/ca-warn-report.pdf")
    # The summary leaves out the one notice that was cancelled.
    notices = [row for row in rows if "Company" in row and "CANCELLED" not in row["Company"]]
    assert len(notices) == total(rows[-1:], "Notices")
    assert total(notices, "No. Of") == total(rows[-1:], "Employees Affected")


def test_the_words_of_a_manual_outside_its_navigation_reach_the_text(shared_data):
    pages = sorted((shared_data / "suites/workbench/docs/pg").glob("*.html"))
    wanted = lost = 0
    for path in random.Random(0).sample(pages, 50):
        body = lxml.html.fromstring(path.read_bytes()).body
        for navigation in body.xpath("//div[@class='navheader' or @class='navfooter']"):
            navigation.drop_tree()
        for block in body.iter("p", "div", "td", "th", "dt", "dd", "li", "br", "pre", "h2", "h3"):
            block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
        words = Counter(re.findall(r"\w+", body.text_content().replace("\u200b", "")))
        wanted += words.total()
        lost += (words - Counter(re.findall(r"\w+", text_of(path)))).total()
    print(f"{wanted - lost} of {wanted} words")
    assert lost <= wanted * 0.01
