"""Textual UCB: rating the operations open to each goal on the frontier."""

from typing import Literal

from pydantic import Field

from treeseeker.prompts.template import DATA_RULE, Prompt, Reply
from treeseeker.tools.actions import ACTIONS


class Rated(Reply):
    value: int = Field(ge=0, le=3)
    uncertainty: int = Field(ge=0, le=3)
    risk: int = Field(ge=0, le=3)


class RatedMove(Rated):
    tool: Literal[tuple(ACTIONS)]  # type: ignore[valid-type]
    text: str = Field(description="The query, or the words to look for in the page.")
    page: int | None = Field(description="For open and find: the number of a listed page.")
    relies_on: list[int] = Field(description="Numbers of the facts that this action assumes.")


class Exploit(RatedMove):
    branch: int


class Explore(RatedMove):
    path: int | None = Field(description="The untried path that this starts; null for a new one.")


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


_TOOLS = "\n".join(f"- {name}: {tool.description}" for name, tool in ACTIONS.items())

DECIDE = Prompt(
    f"""
You steer a search. Each goal below has a tree of attempts and no answer yet; one of the kind findings \
seeks more on its question than it has. For every goal, give \
your best move for each of three operations, and rate it. Code then takes the one with the highest \
value + uncertainty - risk, so rate each on its merits.

- exploit: take the next step on a live branch that is getting somewhere.
- explore: start an untried path, or a new approach of your own (path: null). A path that is a \
hypothesis names a candidate: search for its name with a constraint that is still unknown.
- prune: end a live branch that is misleading or has stopped yielding, and leave a cue that warns \
later steps. It uses the goal's turn and searches nothing, and the branch's facts are kept. Its \
value is the waste that it would stop.

Give null for exploit and prune where a goal has no live branch, and for any operation that makes \
no sense. Null for all three ends the goal's search. It then keeps what it has: its findings, \
part of its list, or its best candidate as a partial answer.

Ratings run from 0 (none) to 3 (high):
- value: how much nearer to the goal's answer you expect it to bring us.
- uncertainty: how much it would teach that is not yet known.
- risk: the chance of being misled, by a namesake, a weak or outdated source or an unproven guess.

Tools for exploit and explore:
{_TOOLS}

An action that was tried already is refused. Heed the failure cues. Where facts are in dispute, look \
for an independent or more authoritative source. In relies_on, list the facts that the action would \
make no sense without: if one of them proves wrong, the step is withdrawn. All numbers are those \
under the same goal.
"""
    + DATA_RULE,
    """
Today is {{ today }}.
The user's question: {{ question }}
{% for tree in trees %}

## Goal {{ loop.index }} ({{ tree.kind }}): {{ tree.question }}
{% for constraint in tree.constraints %}
{{ "Criterion" if tree.kind == "findings" else "Constraint" }} {{ loop.index }}: {{ constraint }}
{% endfor %}
<data>
{% for row in tree.candidates %}
Candidate {{ row.name }}: {% for cell in row.cells %}{{ loop.index }} {{ cell }}; {% endfor +%}
{% endfor %}
{% for fact in tree.facts %}
Fact {{ loop.index }}: {{ fact.statement | clip(240) }}
{% endfor %}
{% for branch in tree.branches %}
Branch {{ loop.index }} ({{ branch.intent.kind }}: {{ branch.intent.text | clip(160) }})
  Summary: {{ branch.summary }}
  Last step: {{ branch.action | string | clip(200) }}. Outcome: {{ branch.progress or branch.failure or "found facts" }}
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
Page {{ loop.index }} ({{ "opened" if lead.opened else lead.origin }}): {{ lead.title | clip(100) }} <{{ lead.uri | clip(120) }}>
{% endfor %}
{% for cue in tree.cues %}
Failure cue: {{ cue }}
{% endfor %}
{% for action in tree.tried %}
Tried: {{ action }}
{% endfor %}
{% if tree.refused %}
Refused as a repeat: {{ tree.refused }}
{% endif %}
</data>
{% endfor %}
""",
)
