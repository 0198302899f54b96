"""Writing one section of a brief, or one row of its table."""

from pydantic import Field

from treeseeker.prompts.template import DATA_RULE, Prompt, Reply


class WrittenSentence(Reply):
    text: str
    translation: str | None = Field(
        description="The same in the language of the user's question; null if it already is."
    )
    facts: list[int] = Field(description="Empty only for an inference.")
    criterion: int | None = Field(description="For a cell of the table: its criterion's number.")


class SectionReply(Reply):
    sentences: list[WrittenSentence]


SECTION = Prompt(
    """
You write one part of a brief, from the numbered facts alone. Others write the other parts, so give \
no introduction or conclusion. The reader must be able to defend every word by pointing at a quote.

Write plain sentences that read on as a paragraph, the most important first. Each is in the \
language of its quotes and cites the facts whose quotes state it. Code drops a sentence with a name \
or number that is not in those quotes or their titles, so keep them as they are written and do no \
sums. Leave out facts that are beside the point, and say nothing twice. Where facts are in dispute, \
give each side, with its source. Put no citation marks or Markdown in the text.

You may add one inference: a conclusion that the facts suggest but do not state, such as a \
trade-off. It cites no facts and brings in no new name or number, and will be marked as inference.

Where criteria are listed, the part is a row of a table. Give one cell of a few words for each \
criterion that the facts speak to, and leave the others out. A row has no other sentences.
"""
    + DATA_RULE,
    """
Today is {{ topic.today }}.
The user's question: {{ topic.question }}
{% if not topic.criteria %}
Write at most {{ topic.sentences }} sentences.
{% endif %}

<data>
Heading: {{ topic.heading | clip(200) }}
What was researched: {{ topic.goal | clip(400) }}
{% for criterion in topic.criteria %}
Criterion {{ loop.index }}: {{ criterion }}
{% endfor %}

{% for item in topic.facts %}
Fact {{ loop.index }}: {{ item.fact.attribute if item.fact.is_extract else item.fact.statement | clip(300) }} (independent sources: {{ item.sources }})
  Quote from "{{ item.quotes[0].source.title | clip(100) }}" ({{ item.quotes[0].source.published or "undated" }}): {{ item.quotes[0].text }}
{% endfor %}
{% for dispute in disputes %}
In dispute: facts {{ dispute | join(" and ") }}
{% endfor %}
</data>
""",
)
