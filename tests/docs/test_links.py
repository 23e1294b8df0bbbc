import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit


def anchors(page):
    """As GitHub names them."""
    headings = [text.content for opening, text in pairwise(page.tokens) if opening.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    parts = urlsplit(link)
    if parts.scheme:
        return True
    target = page.path.parent / unquote(parts.path) if parts.path else page.path
    return target.exists() and (not parts.fragment or unquote(parts.fragment) in anchors(type(page)(target)))


def test_every_link_and_anchor_resolves(page):
    links = [span.attrs.get("href") or span.attrs.get("src") for span in page.spans()]
    assert [link for link in links if link and not leads_somewhere(link, page)] == []
