"""Checking that the quotes entail the claims, and the claims the answer."""

from pydantic import Field

from treeseeker.prompts.template import DATA_RULE, Prompt, Reply


class ClaimVerdict(Reply):
    claim: int
    entailed: bool


class VerifyReply(Reply):
    claims: list[ClaimVerdict]
    answer_follows: bool = Field(description="True also where no answer is given.")


VERIFY = Prompt(
    """
You check another writer's work. For every claim, say whether the quotes that it cites, with their \
titles, entail it. What you know yourself counts for nothing. It is not entailed if they concern \
another entity, relation, time or unit, hedge or deny what it asserts, or lack one of its details. A \
paraphrase is fine, and a stated assumption may be granted. Code computed each derivation, scan and \
query: trust the arithmetic, but check that it is the right one. A translation must say the same.

Then say whether the proposed answer follows from the entailed claims. It also does if it rightly \
denies a presupposition, takes one side of a reported dispute, or is partial or likely and no claim \
speaks against it. Code drops the members of a list that no entailed claim names.
"""
    + DATA_RULE,
    """
Today is {{ today }}.
The user's question: {{ question }}

<data>
{% for origin, numbered in quotes.items() %}
From {{ origin }}:
  {% for number, text in numbered %}
Q{{ number }}: {{ text }}
  {% endfor %}
{% endfor %}

{% for cited, numbers in claims %}
Claim {{ loop.index }}: {{ cited.claim.text }} [Q{{ numbers | join(", Q") }}]
  {% for selection in cited.selections %}
  Found by going through every document that {{ selection }}
  {% endfor %}
  {% if cited.claim.column %}
  It is a table's cell. Row: {{ cited.claim.row or draft.parts[0].heading }}. Column: {{ cited.claim.column }}
  {% endif %}
  {% for label, text in [("Translation", cited.claim.translation), ("Derivation", cited.claim.derivation), ("Assumed", cited.assumed)] if text %}
  {{ label }}: {{ text }}
  {% endfor %}
{% endfor %}

Proposed answer: {{ draft.answer or "none is given" }}{% if draft.translation %} (translated: {{ draft.translation }}){% endif %}{% if not draft.is_whole %} (offered as partial or likely){% endif +%}
{% for assumption in draft.assumptions %}
It assumes: {{ assumption }}
{% endfor %}
</data>
""",
)
