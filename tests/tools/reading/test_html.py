import pytest

from treeseeker.errors import ReadError
from treeseeker.tools.reading import read_bytes

PROSE = "".join(
    f"<p>In season {number} the observatory, which stands above the harbour, recorded more comets "
    "than its founders had thought possible, and published each of them.</p>"
    for number in range(8)
)
MENU = "<nav><a href='/'>Home page</a></nav>"
FOOTER = "<footer>© 2019 Harbour Press</footer>"


def page(body, head=""):
    return f"<html><head>{head}</head><body>{MENU}<main>{body}</main>{FOOTER}</body></html>"


def fetched(content, charset=None):
    data = content.encode() if isinstance(content, str) else content
    return read_bytes(data, uri="https://example.org/a/b", media_type="text/html", charset=charset)


def text_of(document):
    return "\n".join(passage.text for passage in document.passages)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>6</sup> and 10<sup>−3</sup>", "10^6 and 10^−3"),
        ("H<sub>2</sub>O per km<sup>2</sup>", "H₂O per km²"),
        ("in 1998<sup><a href='#n'>3</a></sup>", "in 1998[3]"),
        ("in 1998<a href='#n'><sup>3</sup></a>", "in 1998[3]"),
        ("some 420<sup class='reference'>[3]</sup>", "some 420[3]"),
        ("the 21<sup>st</sup>", "the 21st"),
        ("<ruby>法律<rt>ほうりつ</rt></ruby>", "法律"),
        ("<math alttext='x^2'><mi>x</mi><mn>2</mn></math>", "x^2"),
    ],
)
def test_raised_and_lowered_text_keeps_its_meaning(markup, text):
    assert f"It was {text} then." in text_of(fetched(page(f"{PROSE}<p>It was {markup} then.</p>")))


def test_infoboxes_and_lists_of_links_are_kept_and_furniture_is_not():
    body = (
        "<aside><table><tr><th>Founders<td><ul><li>Ada<li>Bo</ul><tr><th>Opened<td>1901</table>"
        f"</aside>{PROSE}<h2>Directors</h2><ul><li><a href=c>Cy Dahl</a><li><a href=e>Eva</a></ul>"
        "<dl><dt>Height<dd>40 m</dl><ul class='related'><li><a href=x>Ten best piers</a></ul>"
    )
    text = text_of(fetched(page(body)))
    for kept in (
        "Founders: Ada; Bo",
        "Opened: 1901",
        "Directors\n\n- Cy Dahl\n- Eva",
        "Height: 40",
    ):
        assert kept in text
    assert not any(clutter in text for clutter in ("Home page", "Harbour Press", "Ten best"))


def test_a_page_laid_out_as_a_table_reads_as_prose():
    text = text_of(fetched(f"<table><tr><td>Menu<td>Top<tr><td>Left<td>{PROSE}</table>"))
    assert "\nIn season 3" in text
    assert " | " not in text


def test_a_page_that_never_closes_its_tags_is_read_to_the_end():
    assert text_of(fetched(f"{'<div><font>Go on. ' * 600}The end.")).endswith("The end.")


def test_the_last_paragraph_of_a_long_page_is_read():
    document = fetched(page(f"{PROSE * 160}<p>The key is under the mat.</p>"))
    assert document.passages[-1].text.endswith("The key is under the mat.")


def test_links_are_absolute_and_those_of_the_content_come_first():
    anchors = "<a href='c.pdf#p'>The  report</a><a href='mailto:a@b'>Mail</a><a href='#top'>Up</a>"
    document = fetched(page(f"{PROSE}<p>{anchors}<a href='http://['>Broken</a></p>"))
    assert [(link.text, link.url) for link in document.links] == [
        ("The report", "https://example.org/a/c.pdf"),
        ("Home page", "https://example.org/"),
    ]


@pytest.mark.parametrize(
    ("text", "encoding", "head", "header"),
    [
        ("朱镕基总理今天访问了河北省。", "gbk", "<meta charset=gb2312>", None),
        ("朱镕基总理今天访问了河北省。", "gbk", "", "GB2312"),
        ("Łódź leży w środku Polski.", "iso-8859-2", "", "iso-8859-2"),
        ("Łódź", "iso-8859-2", "<meta charset=iso-8859-2>", None),
        ("Łódź leży w środku Polski.", "utf-8", "", "no-such-charset"),
    ],
)
def test_the_charset_may_come_from_the_page_or_the_header(text, encoding, head, header):
    document = fetched(f"<html><head>{head}</head><p>{text}</p>".encode(encoding), header)
    assert text_of(document) == text


@pytest.mark.parametrize(
    ("head", "body", "published"),
    [
        ("<meta property='article:published_time' content='2024-03-19T08:00Z'>", "", "2024-03-19"),
        ("<meta name='DC.date' content='March 2024'>", "", "2024-03"),
        (
            '<script type="application/ld+json">{"@graph": [{"@type": "Movie", "datePublished": '
            '"1993"}, {"@type": "NewsArticle", "datePublished": "2024-03-19"}]}</script>',
            "",
            "2024-03-19",
        ),
        (
            "",
            "<article><header><time datetime=2024-03-19>Tue</time></header></article>",
            "2024-03-19",
        ),
        ("<meta property='article:modified_time' content='2024-03-19'>", "", None),
        ("<meta name=generator content=MediaWiki><meta name=date content=2001-01-15>", "", None),
        ("", "<p>It burned on <time datetime='1901-05-04'>4 May 1901</time>.</p>", None),
    ],
)
def test_only_a_declared_publication_date_counts(head, body, published):
    assert fetched(page(body + PROSE, head)).published == published


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<title>Just a moment...</title><p>example.org needs a second.</p>", "bot challenge"),
        ("<h1>example.org</h1><p>Verify you are human by ticking the box.</p>", "bot challenge"),
        (
            "<div class=cookie-wall><p>We and our partners use cookies to show you ads.</p>"
            "<button>Accept all</button></div>",
            "cookie wall",
        ),
        ("<h1>Your privacy</h1><p>We use cookies. Accept them to go on.</p>", "cookie wall"),
        ("<noscript>You need to enable JavaScript to run this app.</noscript>", "JavaScript"),
    ],
)
def test_a_wall_is_not_evidence(content, cause):
    with pytest.raises(ReadError, match=f"example.org/a/b: it is .*{cause}"):
        fetched(content)


def test_a_short_page_with_a_cookie_banner_or_about_challenges_is_no_wall():
    fact = "Luis von Ahn named the CAPTCHA."
    banner = "<div id=cookie-banner>We use cookies to improve this site for you. Accept all?</div>"
    assert text_of(fetched(f"{banner}<p>{fact}</p>")) == fact
    assert fact in text_of(fetched(f"<p>This site uses cookies to remember logins.</p><p>{fact}"))


def test_struck_out_text_is_left_out(lines):
    page = "<p>It costs <del>$500</del><s>$400</s><ins>$300</ins> today.</p>"
    assert lines("a.html", page) == ["It costs $300 today."]


def test_short_articles_beside_a_long_one_are_kept():
    body = (
        f"<article><h2>Comets</h2>{PROSE}</article><article><h2>Hours</h2><p>Open at 9.</article>"
        "<article><details><summary>Fee?</summary><p>It is 8 euros.</details></article>"
    )
    assert text_of(fetched(page(body))).endswith("Hours\n\nOpen at 9.\n\nFee?\n\nIt is 8 euros.")


def test_short_lines_beside_the_section_that_holds_the_prose_are_kept():
    text = text_of(
        fetched(
            "<div><h2>Release 4</h2><div class=toc><a href='r.html#c'>Changes</a></div>"
            "<p><b>Release date:</b> 2024-02-26</p><div class=sect2 id=sharing><h3>Sharing</h3>"
            f"<table><tr><td><p>rows int</table></div><div><div>{PROSE}</div></div></div>"
        )
    )
    assert text.startswith("Release 4\n\nChanges\n\nRelease date: 2024-02-26\nSharing\n\nrows int")


def test_a_card_that_leads_to_another_page_is_left_out():
    card = "<div><h3><a href='/piers'>Ten piers</a></h3><div>3 May</div></div>"
    text = text_of(fetched(page(f"<div>By Ada Marsh</div>{PROSE}{card}")))
    assert text.startswith("By Ada Marsh")
    assert text.endswith("each of them.")


@pytest.mark.parametrize("box", ["<div class='tip'>{}</div>", "<blockquote>{}</blockquote>"])
def test_the_heading_of_a_box_ends_with_the_box(box):
    tip = box.format("<h3>Tip</h3><p>Bring a coat.</p>")
    passages = fetched(page(f"<h3>Visits</h3>{tip}{PROSE}")).passages
    assert (passages[0].heading, passages[0].text) == ("Tip", "Visits\n\nTip\n\nBring a coat.")
    assert {passage.heading for passage in passages[1:]} == {"Visits"}


@pytest.mark.parametrize("tag", ["<font>", "<div>", "<ul><li>", "<o:p @x=1>"])
def test_text_below_thousands_of_unclosed_tags_keeps_its_meaning(tag):
    text = text_of(fetched(f"<p>Start.</p>{tag * 3000}It is <del>9</del>10<sup>6</sup>."))
    assert text.endswith("It is 10^6.")


def test_text_that_is_struck_or_raised_by_a_style_keeps_its_meaning(lines):
    markup = (
        "<style>.c1, .c2 {text-decoration: line-through}</style><p>It is <span class=c2>9</span>"
        "10<span style='vertical-align: super'>6</span>.</p>"
    )
    assert lines("a.html", markup) == ["It is 10^6."]


def test_a_page_too_long_for_trafilatura_keeps_its_prose_and_not_its_comments():
    comments = "<div class=comments><p>" + "What a fine piece this is. " * 5 + "</div>"
    body = f"<div class=has-sidebar>{PROSE * 25}</div>{PROSE * 25}{comments}"
    text = text_of(fetched(page(body)))
    assert (text.count("In season"), text.count("fine piece")) == (400, 0)


@pytest.mark.parametrize("sentences", [8, 20, 35, 60])
def test_a_term_is_in_one_passage_with_the_start_of_its_definition(sentences):
    rest = "It takes effect at once. " * sentences
    entries = (f"<dt>option_{n}</dt><dd><p>Sets limit {n}. {rest}</p></dd>" for n in range(5))
    long = f"<dt>last</dt><dd><p>{'Unused. ' * 60}</p></dd>"
    passages = [p.text for p in fetched(page(f"<dl>{''.join(entries)}{long}</dl>")).passages]
    for n in range(5):
        assert any(f"option_{n}\n\nSets limit {n}." in text for text in passages)
