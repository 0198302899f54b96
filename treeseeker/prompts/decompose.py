"""Decomposing the question, and revising the plan."""

from typing import Literal

from pydantic import Field

from treeseeker.prompts.template import DATA_RULE, Prompt, Reply

MAX_GOALS = 8
MAX_ASPECTS = 3


class PlannedGoal(Reply):
    question: str = Field(description="Self-contained. {G1} stands for the answer of goal G1.")
    kind: Literal["value", "list", "yes_no", "derived", "identification", "findings"]
    depends_on: list[str] = Field(description='Ids of the goals that it needs, such as "G1".')
    queries: list[str] = Field(description="One to three searches; none for a derived goal.")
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


class ReplanReply(Reply):
    goals: list[PlannedGoal]
    relies_on: list[int] = Field(description="Numbers of the facts that the new goals assume.")


_GOALS = f"""
Each goal is one self-contained question. Write {{G1}} wherever the answer of goal G1 belongs, in a \
question, query or constraint, and list G1 in depends_on; code fills it in once G1 is answered. \
Goals that do not depend on each other are searched at the same time.

Kinds:
- value: one name, date, number or short phrase that a source states.
- list: every member of a set. A goal that refers to a list goal is run once for each member, so \
word it for one member. Only a derived goal takes the list whole.
- yes_no: one statement that a source confirms or denies.
- derived: no search. Code computes it from the answers of the goals in depends_on, in ONE \
operation: same or different, all yes, less or greater, least or greatest, order, count, sum, \
difference, product, ratio, mean, years or days between dates. It may also use numbers in the \
user's question, and today's date. Chain derived goals for more operations. Name what is compared in words, and \
list its goals in depends_on only: one that was run for each member gives all its answers.
- identification: something unnamed, known only by several clues that no single page is likely to \
state together. Make it ONE goal, with two to six constraints, each one simple statement about the \
candidate that a single sentence could confirm: split a clue that says two things, and \
of more than six keep the most telling. Candidates are then found and tested against every constraint. What is asked about the \
thing once it is known is a further goal.

Queries: for each goal that is searched, one to three, best first, each a different way in: other \
words, another clue, the kind of page that would state it, or the language that the sources are \
likely to be in. Use the words that the page itself would use, with no search operators. For an \
identification, begin with the rarest clue, and put at most two clues in a query.

Rules:
- Use as few goals as will do, and at most {MAX_GOALS}. A question that one look-up answers is one \
goal. The last goal gives what the user asked for.
- Every fact must come from a source. Where you think that you know an intermediate answer, still \
make a goal for it, and refer to the goal. A guess may be a later query, never part of a question.
- Do not take the question's presuppositions on trust: where one may be false, word a query so that \
a denial would be found too.
- "Current", "latest" and "this year" mean today's date as given, not the time of your training."""

_BRIEFS = """

Unless you are told otherwise, leave restated, compare, file and label null, and where "any".

An open question, which no short answer settles (options and their trade-offs, an overview, the \
state of a field), is answered with a brief. So is any question for which a brief is asked. Use \
goals of the kind findings, which gather whatever bears on their question; no goal can depend on \
one. Each becomes a section, headed by its label, in the user's language: two or three for a short \
brief, up to five for a page, more for a long one. For a table of options, make a list goal that \
finds them, then ONE findings goal about {G1} with the label "{G1}", whose constraints are the \
two to five criteria, a word or two each. Where the user names the options, make such a findings \
goal for each, with the same criteria."""

PLAN = Prompt(
    "You plan research. Split the user's question into goals, which are numbered G1, G2 and so on "
    "in the order that you give them. Others will search for each goal and quote what they find.\n"
    + _GOALS
    + _BRIEFS
    + "\n"
    + DATA_RULE,
    """
Today is {{ view.today }}.
Searches go to: {{ view.sources }}.
Question: {{ view.question }}
{% if view.length %}
A brief is asked for. Length: {{ view.length }}.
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
{% if view.files %}

The user's files are listed below. Set where to "documents" or "web" for a goal that only the one \
should answer, and file for a goal about one particular file.
{% endif %}
{% if view.may_compare %}
If the question is whether these files agree, with the web or with each other, give compare and no \
goals. Code puts each aspect's question (at most {{ max_aspects }}) to every file, listed or not, then looks up \
the same thing on the other side. So word it for any one file, and for one value: "What is the \
warranty period of the product that this document describes?"
{% endif %}
{% if view.earlier or view.files %}

<data>
{% for exchange in view.earlier %}
Asked earlier: {{ exchange.question }}
Answered: {{ exchange.answer }}
  {% for step in exchange.steps %}
  On the way: {{ step }}
  {% endfor %}
{% endfor %}
{% for file in view.files %}
File {{ loop.index }}: {{ file.name | clip(80) }}{% if file.title %} ({{ file.title | clip(80) }}){% endif %}{{ ", unreadable" if file.problem }}
{% endfor %}
{% if view.file_count > view.files | length %}
and {{ view.file_count - view.files | length }} more files
{% endif %}
</data>
{% endif %}
""",
)

REPLAN = Prompt(
    "You revise a research plan, part of which has proved unanswerable. Give new goals that reach "
    "the answer to the user's question by another route: through another entity or source, a "
    "narrower question, or a check of a presupposition that may be false. They replace all the "
    "goals listed as dropped, so they must end in what the user asked for. They may refer to the "
    "goals that are kept. Do not repeat what was tried. If you see no other route, give no goals: "
    "the question is then searched in its own words. "
    'Leave file and label null and where "any", and use no goal of the kind findings.\n'
    + _GOALS
    + "\n"
    + DATA_RULE,
    """
Today is {{ view.today }}.
Question: {{ view.question }}

<data>
Kept goals:
{% for goal in view.kept %}
{{ goal.id }}. {{ goal.question }} -> {{ goal.answers | map(attribute="value") | join("; ") or "not answered yet" }}
{% else %}
none
{% endfor %}

Dropped goals:
{% for goal in view.replaced %}
- {{ goal.question }}
  {% for step in goal.tried %}
  tried {{ step }}
  {% endfor %}
{% endfor %}

Facts found so far:
{% for fact in view.facts %}
{{ loop.index }}. {{ fact.statement | clip(300) }}
{% else %}
none
{% endfor %}
</data>

Your first new goal is G{{ view.next_number }}, the next G{{ view.next_number + 1 }}, and so on.
""",
)
