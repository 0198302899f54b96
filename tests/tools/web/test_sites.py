"""What real sites ask of a client before they give it a page."""

import pytest

from tests.servers.site import Response, Site, article
from treeseeker.errors import ReadError, SettingsError
from treeseeker.settings import load_settings
from treeseeker.tools.web import fetch
from treeseeker.tools.web.meta import Head

FACT = "The Orla is 88 km long."
POLISH = "Łódź leży nad Łódką, a Świnoujście nad Świną."


@pytest.fixture
def read(toolbox, site):
    async def text_at(path, **settings):
        page = await toolbox(allow_private_hosts=True, **settings).open(site.url + path)
        return " ".join(passage.text for passage in page.passages)

    return text_at


@pytest.fixture
def waits(monkeypatch):
    noted = []

    async def sleep(seconds):
        noted.append(seconds)

    monkeypatch.setattr(fetch, "sleep", sleep)
    return noted


def refresh(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


async def test_a_site_that_wants_a_contact_is_read_once_one_is_set(read, site):
    site.pages["/a"] = lambda r: (
        article(FACT) if "@" in r.headers["User-Agent"] else Response("", 403)
    )
    with pytest.raises(ReadError, match="TREESEEKER_CONTACT"):
        await read("/a")
    assert FACT in await read("/a", contact=" ops@example.org\n")


def test_a_contact_that_is_no_header_is_refused():
    with pytest.raises(SettingsError, match=r"^contact"):
        load_settings(contact="ops@example.org\r\nCookie: 1")


@pytest.mark.parametrize("path", ["/a", "/robots.txt"])
@pytest.mark.parametrize("status", [429, 503])
async def test_a_short_retry_after_is_waited_out(read, site, waits, path, status):
    site.pages = {"/a": article(FACT), "/robots.txt": ""}
    replies = [site.pages[path], Response("Busy", status, headers={"Retry-After": "3"})]
    site.pages[path] = lambda request: replies.pop()
    assert FACT in await read("/a")
    assert waits == [3]


@pytest.mark.parametrize(("seconds", "requests"), [(600, 1), (15, 2), (1, 3)])
async def test_a_site_that_stays_busy_is_given_up(read, site, waits, seconds, requests):
    site.pages["/a"] = Response("Busy", 429, headers={"Retry-After": str(seconds)})
    with pytest.raises(ReadError, match=f"429.*wait {seconds} s"):
        await read("/a")
    assert site.paths.count("/a") == requests


async def test_a_cookie_lasts_for_one_pages_redirects_and_stays_with_its_host(toolbox, site):
    def gate(request):
        if request.headers["Cookie"] == "seen=a/b=":
            return Response(status=302, headers={"Location": f"http://localhost:{other.port}/b"})
        return Response(status=302, headers={"Location": "/a", "Set-Cookie": "seen=a/b=; Path=/"})

    site.pages = {"/a": gate, "/later": article(FACT)}
    tools = toolbox(allow_private_hosts=True)
    with Site({"/b": article(FACT)}) as other:
        assert (await tools.open(f"{site.url}/a")).uri.endswith("/b")
    await tools.open(f"{site.url}/later")
    assert [r.headers["Cookie"] for r in (other.requests[-1], site.requests[-1])] == [None, None]


async def test_a_meta_refresh_is_followed_like_any_redirect(read, site):
    site.pages = {
        "/old": article("This page has moved.", head=refresh("0; url=/a")),
        "/away": article("Moved.", head=refresh(f"0; url=http://localhost:{site.port}/a")),
        "/a": article(FACT),
    }
    assert FACT in await read("/old")
    with pytest.raises(ReadError, match="block_domain"):
        await read("/away", block_domain="localhost")


@pytest.mark.parametrize(
    ("head", "text", "target"),
    [
        (refresh("5;URL='b?x=1&amp;y=2'"), "Moved.", "https://example.org/b?x=1&y=2"),
        (refresh("0, /łódź"), "Moved.", "https://example.org/łódź"),
        (f"<noscript>{refresh('0;url=/b')}</noscript>", "", "https://example.org/b"),
        (f"<noscript>{refresh('0;url=/no-js')}</noscript>", FACT * 20, None),
        (f"<!-- {refresh('0;url=/b')} -->", FACT, None),
        (refresh("900; url=/logout"), FACT, None),
        (refresh("5"), FACT, None),
        (refresh("0; url=/a#top"), FACT, None),
        (refresh("0; url=app://open"), FACT, None),
        (refresh("0; url=http://["), FACT, None),
    ],
)
def test_only_a_prompt_refresh_to_another_page_is_a_redirect(head, text, target):
    page = Head(article(text, head=head).encode(), "text/html", None)
    assert page.refresh("https://example.org/a") == target


@pytest.mark.parametrize(
    ("encoding", "header", "meta"),
    [
        ("utf-8-sig", "; charset=latin2", '<meta charset="latin2">'),
        ("utf-8-sig", "", '<meta charset="latin2">'),
        ("cp1250", "; charset=windows-1250", '<meta charset="latin2">'),
        ("l2", "", '<meta charset="ISO-8859-2">'),
        ("l2", '; charset="né"', '<meta http-equiv=Content-Type content="text/html;charset=l2">'),
        ("l2", "", f'<!-- <meta charset="utf-8"> {"-x" * 3000} --><meta charset="latin2">'),
        ("utf-8", "", '<meta charset="utf-16">'),
    ],
    ids=["mark", "mark-alone", "header", "meta", "bad-header", "late-meta", "impossible-meta"],
)
async def test_the_charset_is_the_marks_then_the_headers_then_the_metas(
    read, site, encoding, header, meta
):
    body = article(POLISH, head=meta).encode(encoding)
    site.pages["/a"] = Response(body, content_type=f"text/html{header}")
    assert POLISH in await read("/a")
