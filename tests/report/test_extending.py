"""A page that extends the report, as the web page does."""

import lxml.html
from jinja2 import DictLoader

from tests.report import samples
from treeseeker.report.html import render_page, templates

BLOCKS = ("policy", "head", "bar", "lead", "scripts")
PAGE = '{% extends "report/page.html" %}' + "".join(
    f'{{% block {name} %}}<meta name="{name}" content="{{{{ token }}}}">{{% endblock %}}'
    for name in BLOCKS
)
HOOKS = """
{% macro quote(item) %}<button name="{{ token }}">{{ item.quote.text }}</button>{% endmacro %}
{% macro fact(item) %}<button>Wrong {{ item.id }} {{ result.run_id }}</button>{% endmacro %}
{% macro source(item) %}<button>Distrust {{ item.quote.source.uri }}</button>{% endmacro %}
{% macro claim(items) %}<button>Fix {{ items | join(" ", "id") }}</button>{% endmacro %}
"""


def test_a_page_fills_the_blocks_and_puts_controls_beside_quotes_and_claims():
    environment = templates(DictLoader({"run.html": PAGE, "hooks.html": HOOKS}))
    markup = render_page(environment, "run.html", samples.result(), hooks="hooks.html", token='"<')
    page = lxml.html.document_fromstring(markup)
    assert tuple(page.xpath("//meta[@content=$token]/@name", token='"<')) == BLOCKS
    assert not page.xpath("//meta[@http-equiv]")
    assert page.xpath("//*[@id='E1']//button/text()") == [
        "Wrong E1 abc123",
        "Orla is 9 m deep.",
        "Distrust https://example.org/E1",
    ]
    assert page.xpath("//*[@id='E1']//button/@name") == ['"<']
    assert page.xpath("//*[@id='claims']//button/text()") == ["Fix E1"]
