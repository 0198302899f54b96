"""Textual UCB: rating the operations open to each goal on the frontier."""

from pydantic import Field

from treeseeker.prompts.template import DATA_RULE, TOOLS, Prompt, Reply
from treeseeker.tools.actions.registry import AnyArguments


class Rated(Reply):
    value: int = Field(ge=0, le=3)
    uncertainty: int = Field(ge=0, le=3)
    risk: int = Field(ge=0, le=3)


class RatedMove(Rated):
    actions: list[AnyArguments]
    relies_on: list[int] = Field(description="Numbers of the facts that the actions build on.")


class Exploit(RatedMove):
    branch: int


class Explore(RatedMove):
    path: int | None = Field(None, description="The untried path that this starts, if any.")
    from_step: int | None = Field(None, description="The earlier step that it forks from, if any.")


class Prune(Rated):
    branch: int
    cue: str = Field(description="One sentence: why it failed, and what to avoid.")


class GoalOptions(Reply):
    goal: int
    exploit: Exploit | None
    explore: Explore | None
    prune: Prune | None


class DecideReply(Reply):
    goals: list[GoalOptions]


OPERATIONS = """
- exploit: the next actions on a live branch.
- explore: another approach (another clue, other words, another tool). It starts an untried path, \
forks from an earlier step, or starts afresh. A hypothesis names a candidate to test.
- prune: end a misleading branch, with a cue for later steps. It searches nothing, and facts are kept.

An action that was tried is refused. Heed the failure cues. For facts in dispute, look for an \
independent source.
"""

TREES = (
    TOOLS
    + """

Today is {{ today }}.
The user's question: {{ question }}
{% for tree in trees %}

## Goal {{ loop.index }} ({{ tree.kind }}): {{ tree.question if tree.question != question else "that question" }}
{% for constraint in tree.constraints %}
{{ "Criterion" if tree.kind == "findings" else "Constraint" }} {{ loop.index }}: {{ constraint }}
{% endfor %}
<data>
{% for row in tree.candidates %}
Candidate {{ row.name }}: {% for cell in row.cells %}{{ loop.index }} {{ cell }}; {% endfor +%}
{% endfor %}
{% for fact in tree.facts %}
Fact {{ loop.index }}: {{ fact }}
{% endfor %}
{% if tree.answers %}
Answers found: {{ tree.answers }}
{% endif %}
{% for step in tree.steps %}
Step {{ loop.index }}: {{ step.actions }} -> {{ step.outcome }}
{% endfor %}
{% for branch in tree.branches %}
Branch {{ loop.index }}, last step: {{ branch.actions | clip(200) }}
  {% for label, text in [("Summary", branch.summary), ("Its reader would next", branch.next)] if text %}
  {{ label }}: {{ text }}
  {% endfor %}
  {% for seen in branch.trace %}
  Saw: {{ seen }}
  {% endfor %}
{% else %}
No live branch.
{% endfor %}
{% for path in tree.paths %}
Untried path {{ loop.index }} ({{ path.intent.kind }}): {{ path.intent.text | clip(200) }}
{% endfor %}
{% for lead in tree.leads %}
D{{ loop.index }} {{ lead }}{{ " (read)" if lead.opened }}
{% endfor %}
{% for cue in tree.cues %}
Failure cue: {{ cue }}
{% endfor %}
{% if tree.refused %}
Refused as a repeat: {{ tree.refused }}
{% endif %}
</data>
{% endfor %}
"""
)

DECIDE = Prompt(
    """
You steer a search that has stalled, is in doubt, or has just had a fact corrected. For every goal, \
give your best move for each of three operations, or null where it makes no sense. Null for all \
three ends the goal's search, with what it has.
"""
    + OPERATIONS
    + """
Rate each move from 0 to 3. Code takes the highest value + uncertainty - risk.
- value: how much nearer to the answer it should bring us; for prune, the waste that it stops.
- uncertainty: how much it would teach that is not yet known.
- risk: the chance of being misled, by a namesake, a weak source or an unproven guess.
"""
    + DATA_RULE,
    TREES,
)
