"""Decomposing the question into goals, each with its first actions."""

from typing import Literal

from pydantic import Field

from treeseeker.prompts.template import DATA_RULE, TOOLS, Prompt, Reply
from treeseeker.tools.actions.registry import AnyArguments

MAX_GOALS = 8
MAX_ASPECTS = 3


class PlannedGoal(Reply):
    question: str = Field(description="Self-contained. {G1} stands for the answer of goal G1.")
    kind: Literal["value", "list", "yes_no", "derived", "identification", "findings"]
    depends_on: list[str] = Field(description='Ids of the goals that it needs, such as "G1".')
    actions: list[AnyArguments] = Field(description="Its first step; none for a derived goal.")
    fallbacks: list[str] = Field([], description="Up to two other queries, should that step fail.")
    constraints: list[str] = Field(description="Only for identification and findings.")
    where: Literal["any", "documents", "web"] = "any"
    file: int | None = Field(None, description="The number of the one file that it aims at.")
    label: str | None = Field(None, description="The field that it fills, or a brief's heading.")


class ComparedAspect(Reply):
    question: str
    queries: list[str] = Field(description="Words that the passage with the answer would use.")


class Compare(Reply):
    aspects: list[ComparedAspect]
    against: Literal["web", "each other"]


class PlanReply(Reply):
    restated: str | None = Field(None, description="Only for a follow-up question.")
    compare: Compare | None = Field(None, description="Only for whether the user's files agree.")
    goals: list[PlannedGoal]


GOALS = f"""
A reader works each goal step by step, choosing the next actions from what it has found. So one goal, \
the question in its own words, is the best plan wherever one line of enquiry will do, even through \
many hops, a comparison or a count. Split it, into at most {MAX_GOALS}, only for parts that are \
separate questions, or for the same look-up about every member of a long list. {{G1}} in a question \
or a search query stands for the answer of goal G1; such a goal runs once for each member.

Kinds: value; yes_no; list, if there may be several answers; findings, for how, why or an overview; \
identification, for something unnamed that has several vague clues (give two to six simple \
constraints, and start from the rarest); derived, one sum, count or comparison of other goals' answers.

actions: the goal's first step, usually one or two, which run together. Take no fact from memory, \
and do not trust the question's presuppositions.
"""

PLAN = Prompt(
    "You plan research, as goals numbered G1, G2 and so on.\n" + GOALS + DATA_RULE,
    TOOLS
    + """

Today is {{ view.today }}.
Searches go to: {{ view.sources }}.
Question: {{ view.question }}
{% if view.length %}
A brief is asked for. Length: {{ view.length }}. Each section is a findings goal, headed by its label: two \
or three for a short brief, up to five for a page, more for a long one. No goal can depend on one.
{% elif not view.wanted %}
Give labels only for a survey of several topics or options: each findings goal is then a section.
{% endif %}
{% if not view.wanted %}
For a table of options, use a findings goal for each option, or one about {G1}, with the option as \
label and the criteria as constraints.
{% endif %}
{% for field in view.wanted %}
Field "{{ field.name }}" ({{ "list of " if field.is_list }}{{ field.choices | join(" or ") or field.type }}){{ ": " ~ field.description if field.description }}
{% endfor %}
{% if view.wanted %}

Give each field exactly one goal, with the field's name as its label. Goals that only lead to \
others have none, and the order is free. Fields do not count towards the limit of goals. A boolean field takes a yes_no or \
derived goal, and a list a list goal. Fields with [] in their names describe the members of one \
list: make the field that names a member a list goal, and have the others refer to it.
{% endif %}
{% if view.earlier %}

The question may follow up the earlier ones below. If it needs them to be understood, give it in \
restated as it would be asked afresh, with the earlier answers written out, and plan for that. \
Those answers are established, so they need no goals.
{% endif %}
{% if view.kinds and view.has_web %}
Set where to "documents" or "web" for a goal that only the one should answer.
{% endif %}
{% if view.may_compare %}
If the question is whether the files agree, with the web or each other, give compare and no goals: \
at most {{ max_aspects }} aspects, each a question for one value, worded for any one file.
{% endif %}
{% if view.earlier or view.kinds or view.files %}

<data>
{% for exchange in view.earlier %}
Asked earlier: {{ exchange.question }}
Answered: {{ exchange.answer }}
  {% for step in exchange.steps %}
  On the way: {{ step }}
  {% endfor %}
{% endfor %}
{% if view.kinds %}
Documents: {{ view.kinds }}{{ ". Some of them:" if view.files and view.file_count > view.files | length }}
{% endif %}
{% for file in view.files %}
File {{ loop.index }}: {{ file.name | clip(80) }}{% if file.title and file.title not in file.name %} ({{ file.title | clip(80) }}){% endif %}{{ ", unreadable" if file.problem }}
{% endfor %}
{% if view.sample %}
One begins: {{ view.sample }}
{% endif %}
</data>
{% endif %}
""",
)
