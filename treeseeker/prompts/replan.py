"""Revising a plan, part of which has proved unanswerable."""

from pydantic import Field

from treeseeker.prompts.decompose import GOALS, PlannedGoal
from treeseeker.prompts.template import DATA_RULE, TOOLS, Prompt, Reply


class ReplanReply(Reply):
    goals: list[PlannedGoal]
    relies_on: list[int] = Field(description="Numbers of the facts that the new goals assume.")


REPLAN = Prompt(
    """
You revise a research plan, part of which has proved unanswerable. Give new goals that reach the \
answer by another route: another entity or source, a narrower question, or a check of a \
presupposition. They replace the dropped goals, so they must end in what the user asked for, and \
may refer to the kept ones. Do not repeat what was tried. If you see no other route, give no goals. \
Leave file and label null and where "any".
"""
    + GOALS
    + DATA_RULE,
    TOOLS
    + """

Today is {{ view.today }}.
Question: {{ view.question }}

<data>
Kept goals:
{% for goal in view.kept %}
{{ goal.id }}. {{ goal.question }} -> {{ goal.values or "not answered yet" }}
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
{{ loop.index }}. {{ fact }}
{% else %}
none
{% endfor %}
</data>

Your first new goal is G{{ view.next_number }}, the next G{{ view.next_number + 1 }}, and so on.
""",
)
