"""What a page's `<meta>` tags say in place of HTTP headers: its charset, and a redirect."""

import re
from urllib.parse import urljoin

import lxml.html  # type: ignore[import-untyped]
import webencodings  # type: ignore[import-untyped]
from lxml.etree import LxmlError  # type: ignore[import-untyped]

from treeseeker.tools.web.urls import clean_url

HEAD_BYTES = 65_536
LONGEST_DELAY = 10
"""A page that waits more seconds than this is meant to be read, and then reloads."""
STUB_CHARS = 300

_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_REFRESH = re.compile(r"\s*(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?(.+)", re.IGNORECASE | re.DOTALL)


class Head:
    def __init__(self, body: bytes, media_type: str | None, header_charset: str | None) -> None:
        is_html = "html" in (media_type or "html")
        self._start = body[:HEAD_BYTES] if is_html else b""
        known = header_charset and header_charset.isascii() and webencodings.lookup(header_charset)
        self.charset = header_charset if known else self._declared_charset()
        """The header's, else the page's own. A byte order mark outranks both when it is decoded."""

    def _parsed(self, charset: str | None) -> lxml.html.HtmlElement:
        text = webencodings.decode(self._start, charset or "utf-8")[0]
        try:
            parser = lxml.html.HTMLParser(encoding="utf-8")
            return lxml.html.document_fromstring(text.encode(), parser)
        except LxmlError:
            return lxml.html.Element("html")

    def _declared_charset(self) -> str | None:
        for tag in self._parsed("latin1").iter("meta"):
            label = tag.get("charset", "")
            if tag.get("http-equiv", "").lower() == "content-type":
                found = _CHARSET.search(tag.get("content", ""))
                label = label or (found[1] if found else "")
            if encoding := webencodings.lookup(label):
                # A page that could be read this far as ASCII is not UTF-16, whatever it says.
                return "utf-8" if encoding.name.startswith("utf-16") else str(encoding.name)
        return None

    def refresh(self, url: str) -> str | None:
        """The other web page that a browser at `url` would be sent on to."""
        if b"refresh" not in self._start.lower():
            return None
        page = self._parsed(self.charset)
        words = page.xpath("//body//text()[not(ancestor::script or ancestor::style)]")
        is_stub = len(" ".join("".join(words).split())) < STUB_CHARS
        for tag in page.iter("meta"):
            found = _REFRESH.match(tag.get("content", ""))
            if not found or tag.get("http-equiv", "").lower() != "refresh":
                continue
            # On a page with text of its own, this kind leads only to "please enable JavaScript".
            if int(found[1]) > LONGEST_DELAY or (tag.xpath("ancestor::noscript") and not is_stub):
                continue
            try:
                target = urljoin(url, found[2].strip().strip("\"'"))
            except ValueError:
                continue
            if clean_url(target) not in (None, clean_url(url)):
                return target
        return None
