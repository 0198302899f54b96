"""Writing the answer from quotes, as claims that cite them."""

from typing import Literal

from pydantic import Field

from treeseeker.prompts.template import DATA_RULE, Prompt, Reply

_TRANSLATION = "The same in the language of the user's question; null if it already is."


class TableCell(Reply):
    row: str
    column: str


class WrittenClaim(Reply):
    text: str
    facts: list[int]
    derivation: int | None = Field(None, description="The number of the one that it reports.")
    translation: str | None = Field(None, description=_TRANSLATION)
    cell: TableCell | None = Field(None, description="Only in a table.")


class WrittenSection(Reply):
    heading: str | None = Field(description="Null unless there are several sections.")
    form: Literal["prose", "steps", "table"]
    claims: list[WrittenClaim]


class WriteReply(Reply):
    answer: str | None
    translation: str | None = Field(None, description=_TRANSLATION)
    sections: list[WrittenSection]
    is_whole: bool = Field(description="False if the answer is only a part.")
    assumptions: list[str] = []
    missing: list[str] = []


WRITE = Prompt(
    """
Answer the user's question from the numbered «quotes» alone. The user must be able to defend every \
word by pointing at one, so add nothing from memory.

answer: as short as the question allows, in the words of the quotes: a name, a figure, "yes", "no", \
"none", or all members separated by commas; for how or why, a sentence or two. If the question \
presupposes something false, say so. Give a likely or partial answer rather than null.

sections: the reasoning, as prose that reads on, numbered steps, or a table. Each claim is a \
sentence or two in the language of its quotes, and cites every fact that it needs. Code rejects a \
claim with a name or number that is not in its quotes, their titles or a cited derivation, so \
borrow nothing from the question, and do no sums. In a dispute, give each side with its source.

assumptions: only for a choice between readings of the question or between namesakes, naming the \
others. Those listed with the facts reach the user already.
"""
    + DATA_RULE,
    """
Today is {{ view.today }}.
The user's question: {{ view.question }}
{% if view.is_explanation %}
Explain it in full. Leave out no step, condition, limit or warning that the quotes give, and keep their exact terms.
{% endif %}
{% if view.may_send_back %}
If something essential is not here, put one or two questions in missing: they will be researched first.
{% endif %}

<data>
{% for goal in view.goals if goal.kind != "findings" or not goal.answers %}
Found{% if goal.question != view.question %} for {{ goal.question | clip(300) }}{% endif %} -> {{ goal.values or "nothing" }}
  {% for caveat in goal.caveats %}
  Caveat: {{ caveat | clip(300) }}
  {% endfor %}
{% endfor %}
{% for line in quotes %}
{{ line }}
{% endfor %}
{% if left_out %}
{{ left_out }} less relevant facts did not fit, and the user will be told.
{% endif %}
{% for answer in view.derived %}
Derivation {{ loop.index }}: {{ answer.derivation }}
{% endfor %}
{% for dispute in disputes %}
In dispute: facts {{ dispute | join(" and ") }}
{% endfor %}
</data>
""",
)
