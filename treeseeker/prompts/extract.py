"""Reading what a step brought: its facts, and the answer or the next actions, in one call."""

from pydantic import Field

from treeseeker.prompts.template import DATA_RULE, TOOLS, Prompt, Reply
from treeseeker.state.derivation import Operation
from treeseeker.tools.actions.registry import AnyArguments


class ExtractedFact(Reply):
    id: str = Field(description="N1, N2 and so on.")
    lines: str = Field(description='Such as "7" or "2,7-9".')
    entity: str
    attribute: str
    value: str | None


class Assumed(Reply):
    fact: str
    assumes: str


class StatedOperand(Reply):
    label: str = Field(description="What it belongs to. A comparison answers with this.")
    value: str = Field(description="Copied from the facts, the question or today's date.")
    read_as: str | None = Field(None, description="Only to restate it in a common unit or form.")


class Computed(Reply):
    operation: Operation
    operands: list[StatedOperand] = Field(description="To count, the members. None counts as 0.")


class ProposedAnswer(Reply):
    value: str
    facts: list[str] = Field(description='Such as ["F2", "N1"].')
    computed: Computed | None = None
    assumes: str | None = None


class ConstraintCheck(Reply):
    candidate: str
    constraint: int
    holds: bool
    facts: list[str]


class GoalProgress(Reply):
    goal: int
    answers: list[ProposedAnswer] = []
    checks: list[ConstraintCheck] = Field([], description="Only for an identification.")
    done: bool
    notes: str = ""
    open: str = Field("", description="In a few words, what is still missing.")
    next: list[AnyArguments] = []
    relies_on: list[str] = Field([], description="The facts that the next actions build on.")


class FactsReply(Reply):
    facts: list[ExtractedFact]
    likely: list[Assumed] = []
    conflicts: list[list[str]] = Field([], description='Pairs, such as ["F1", "N2"].')


class ExtractReply(FactsReply):
    goals: list[GoalProgress]


EXTRACT = Prompt(
    """
You read sources for a piece of research. Use only what they say, never your memory. Mind \
namesakes, and sources that are outdated, rejected or superseded.

facts: record what answers a goal or is a link towards it, and what confirms or contradicts a known \
fact. Later steps see only your facts and notes, not these lines.
- lines: the fewest that state it and name its subject. Code quotes them.
- entity is its full name, and attribute a few words with any time or scope. For the same thing as \
a known fact, reuse its wording.
- value: copied exactly, with its unit and qualifier; "yes" or "no" for a verdict; null to keep \
the lines as they stand.
likely: where lines only point to a fact, record it anyway, and say here what you assume.
conflicts: facts that cannot both be true. Record both, and go on from the better one.
"""
    + DATA_RULE,
    TOOLS
    + """
{% if goals %}
For each goal:
- answers: short, in the words of the lines, or "yes", "no" or "none" where they entail it (silence \
does not), with the facts that lead to it. Give each of several that fit, but none that is listed as found. \
If a source denies what the goal presupposes, its words are the answer. For a count or comparison \
of your own, give computed. Where the sources only point to an answer, give the likeliest, with assumes.
- done: nothing more needs to be looked up. Otherwise give next: one or more actions, which run \
together, and notes: under 80 words on where things stand.
{% endif %}
{% if "findings" in kinds %}
A findings goal takes no answers: a writer will see only the lines that you keep. Keep every step, \
condition, exception and warning that bears on it, as ranges with value null. Read a section to its \
end before you are done. Where a fact speaks to a criterion, that is its attribute.
{% endif %}
{% if "identification" in kinds %}
An identification takes no answers, but checks: one for each candidate and constraint that the \
facts support or rule out. Common knowledge may tell you that a fact fits a vague clue.
{% endif %}
{% for question in asked_of_each %}
Record a fact for every document marked "to judge", with your answer to this as its value: {{ question }}
Where its lines cannot decide, record "unclear" and read more of it. Members go in answers, now. The remaining documents follow by themselves.
{% endfor %}

Today is {{ view.today }}.
{% if view.question != view.goal %}
The user's question: {{ view.question }}
{% endif %}
{% for task in goals %}
Goal {{ loop.index }} ({{ task.view.kind }}): {{ task.view.goal }}
  {% for constraint in task.view.constraints %}
{{ "Criterion" if task.view.kind == "findings" else "Constraint" }} {{ loop.index }}: {{ constraint }}
  {% endfor %}
{% else %}
This step only tests the known facts. Record what confirms or contradicts them.
{% endfor %}
{% for other in view.other_goals if goals %}
Also keep facts on: {{ other }}
{% endfor %}

<data>
{% for fact in shown.facts %}
F{{ loop.index }} {{ fact }}
{% endfor %}
{% if view.facts_left_out and goals %}
({{ view.facts_left_out }} other facts are not shown; searching again finds them.)
{% endif %}
{% for task in goals %}
  {% set of = "(goal " ~ loop.index ~ ")" if goals | length > 1 else "" %}
  {% for row in task.view.candidates %}
Candidate {{ row.name }}: {% for cell in row.cells %}{{ loop.index }} {{ cell }}; {% endfor +%}
  {% endfor %}
  {% for label, text in [("Notes", task.view.summary), ("Answers found", task.view.answers), ("Earlier steps", task.view.tried), ("Its last step saw", task.view.trace | join(" / "))] if text %}
{{ label }}{{ of }}: {{ text }}
  {% endfor %}
  {% for notice in task.notices %}
This step{{ of }}: {{ notice }}
  {% endfor %}
{% endfor %}
{% for document in shown.documents %}

{{ document.label }}
  {% for label, lines in document.passages %}
    {% if label %}
{{ label }}
    {% endif %}
    {% for number, text in lines %}
{{ number }}| {{ text }}
    {% endfor %}
  {% endfor %}
{% endfor %}
</data>
""",
)
