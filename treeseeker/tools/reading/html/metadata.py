"""A page's title, and its publication date where the page declares one."""

import json
import re
from collections.abc import Iterator

from treeseeker.tools.reading.dates import iso_date
from treeseeker.tools.reading.html.tree import Element

# Most specific first, as lower-case letters only.
_DATE_NAMES = (
    "articlepublishedtime",
    "ogarticlepublishedtime",
    "ogpublishedtime",
    "datepublished",
    "citationpublicationdate",
    "citationdate",
    "citationonlinedate",
    "prismpublicationdate",
    "dctermsissued",
    "dcdateissued",
    "originalpublicationdate",
    "publicationdate",
    "publisheddate",
    "publishedtime",
    "publishdate",
    "pubdate",
    "published",
    "parselypubdate",
    "dctermsdate",
    "dcdate",
    "date",
)
_MARKED_DATES = (
    "//*[@itemprop='datePublished' or (self::time and (@pubdate or contains(@class, 'publish')))]"
    "[not(ancestor::aside or ancestor::nav"
    " or ancestor::*[self::li or self::div][starts-with(@class, 'comment')])]"
)
_BYLINE_DATES = (
    "//article//header//time[not(contains(@class, 'updat') or contains(@class, 'modif'))]"
)
_PAGE_TYPE = re.compile(r"Article|Posting|Page|Report")


def page_title(tree: Element) -> str:
    """Without the site's name, where the page shows which part of its title that is."""
    title = " ".join(tree.xpath("string(//title)").split())
    headings = [" ".join(heading.text_content().split()) for heading in tree.iter("h1")]
    for heading in filter(None, headings):
        if re.match(re.escape(heading) + r"\s+[-|–—·:]+\s", title):
            return heading
    shared = tree.xpath("string(//meta[@property='og:title']/@content)").strip()
    return str(shared or title or next(iter(headings), ""))


def published_date(tree: Element) -> str | None:
    """Never a date from the text or a copyright line: a wrong one would outvote a right page."""
    declared: dict[str, str] = {}
    for meta in tree.iter("meta"):
        name = meta.get("property") or meta.get("name") or ""
        declared.setdefault(re.sub("[^a-z]", "", name.lower()), meta.get("content", ""))
    if "mediawiki" in declared.get("generator", "").lower() + tree.xpath("string(//body/@class)"):
        # A wiki declares the day on which a page was begun, which says nothing of its text.
        return None
    metas = [declared.get(name) for name in _DATE_NAMES]
    candidates = [*metas[:3], *_linked_data_dates(tree), *metas[3:]]
    for path in (_MARKED_DATES, _BYLINE_DATES):
        values = (
            e.get("datetime") or e.get("content") or e.text_content() for e in tree.xpath(path)
        )
        # Several dates are those of a list of articles, not of this page.
        if len(dates := set(map(iso_date, values))) == 1:
            candidates.extend(dates)
    return next(filter(None, map(iso_date, candidates)), None)


def _linked_data_dates(tree: Element) -> Iterator[str]:
    for script in tree.xpath("//script[@type='application/ld+json']"):
        try:
            data = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        items = data.get("@graph", [data]) if isinstance(data, dict) else data
        for item in items if isinstance(items, list) else []:
            # The date of a film or a book that the page describes is not the page's.
            if isinstance(item, dict) and _PAGE_TYPE.search(str(item.get("@type", "Page"))):
                yield str(item.get("datePublished", ""))
