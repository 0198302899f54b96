"""Writing the answer as claims that cite facts."""

from pydantic import Field

from treeseeker.prompts.template import DATA_RULE, Prompt, Reply

_TRANSLATION = "The same in the language of the user's question; null if it already is."


class WrittenClaim(Reply):
    text: str
    translation: str | None = Field(description=_TRANSLATION)
    facts: list[int]
    derivation: int | None = Field(description="The number of the derivation that it reports.")


class WriteReply(Reply):
    claims: list[WrittenClaim]
    answer: str | None
    translation: str | None = Field(description=_TRANSLATION)
    is_whole: bool = Field(
        description="False if the answer is only a part, or not fully confirmed."
    )
    assumptions: list[str]


WRITE = Prompt(
    """
Answer the user's question from the numbered facts alone. The user must be able to defend every \
word by pointing at a quote, so add nothing from memory, however sure you are.

claims: the steps from the question to the answer, in order, and no others. Each is one plain \
sentence that says one thing, in the language of its quotes, and cites the facts whose quotes state \
it. Code rejects a claim with a name or number that is not in those quotes or their titles, so keep \
them as they are written, and do not borrow details from the question. Do no sums of your own: a \
comparison, count or calculation cites a listed derivation. Put no citation marks in the text.

answer: as short as the question allows (a name, a date, a number with its unit, "yes" or "no", a \
list), in the words of the quotes or the derivation.
- If the facts show that the question presupposes something false, the answer says so in a sentence.
- If the facts do not give the answer, it is null; the claims may still give what was established.
- If they give only part, or a likely candidate that is not confirmed on every point, give that, \
with is_whole false.
- Where facts are in dispute, answer with the better supported side, and give each side a claim \
that says which source states it.

assumptions: where the question could mean several things, such as two companies of one name, say in \
the user's language which you took, and name the others that were found. Usually there are none.
"""
    + DATA_RULE,
    """
Today is {{ view.today }}.
The user's question: {{ view.question }}

<data>
Goals:
{% for goal in view.goals %}
- {{ goal.question | clip(300) }} -> {{ goal.answers | map(attribute="value") | join("; ") or "not found" }}
  {% for unknown in goal.answers | map(attribute="unknowns") | first | default([]) %}
  Caveat: {{ unknown | clip(200) }}
  {% endfor %}
{% endfor %}

{% for item in view.facts %}
Fact {{ loop.index }}: {{ item.fact.statement | clip(300) }} (independent sources: {{ item.sources }})
  Quote from "{{ item.quotes[0].source.title | clip(100) }}" ({{ item.quotes[0].source.published or "undated" }}): {{ item.quotes[0].text | clip(600) }}
{% endfor %}
{% for answer in view.derived %}
Derivation {{ loop.index }}: {{ answer.derivation | clip(600) }}
{% endfor %}
{% for dispute in disputes %}
In dispute: facts {{ dispute | join(" and ") }}
{% endfor %}
</data>
""",
)
