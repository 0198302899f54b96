"""Reading passages for atomic facts, and proposing the goal's answer in the same call."""

from pydantic import Field

from treeseeker.prompts.template import DATA_RULE, Prompt, Reply

MAX_FACTS = 6


class ExtractedFact(Reply):
    passage: int
    first_sentence: int
    last_sentence: int
    entity: str
    attribute: str
    value: str = Field(description="Copied exactly from those sentences.")
    statement: str


class Backing(Reply):
    new_facts: list[int] = Field(description="Places in your own list of facts, from 1.")
    known_facts: list[int] = Field(description="Numbers of known facts.")


class ProposedAnswer(Backing):
    value: str


class ConstraintCheck(Backing):
    candidate: str
    constraint: int
    holds: bool


class ExtractReply(Reply):
    facts: list[ExtractedFact]
    checks: list[ConstraintCheck] = Field(description="Empty unless the goal is an identification.")
    answers: list[ProposedAnswer]
    list_is_whole: bool = Field(description="False only if a list goal may have more members.")
    progress: str = Field(description="One short sentence: what this step showed.")
    uncertainty: str = Field(description="One short sentence: what is still open. May be empty.")


EXTRACT = Prompt(
    f"""
You read passages for one goal of a piece of research. Use only what the passages say, never what \
you remember. Finding nothing is a good answer where they say nothing to the point.

facts: at most {MAX_FACTS}, the most useful first. Take a fact if it answers the goal, is a step \
towards it, or confirms or contradicts a known fact. Look for contradictions on purpose, most of all \
of the known facts marked as premises: the goal itself may rest on a mistake. Where passages \
disagree, record each side as a fact of its own, and leave the choice to others. Where two sources \
agree, record both. For each fact:
- passage, first_sentence, last_sentence: the fewest sentences that state it, which code will quote. \
Include the sentence that names the subject, unless the title does.
- entity: the full name of what it is about, never "the answer" or a pronoun. Make sure that it is \
the one meant. Tell namesakes apart in brackets: "Jordan (river)".
- attribute: a few words, with any time or scope that limits it: "population in 2010". For the same \
property of the same thing as a known fact, reuse that fact's entity and attribute exactly.
- value: the shortest words that give it, copied exactly, with their unit and any word that limits \
them, such as "about" or "up to". For a denial, the words that deny.
- statement: one plain sentence that stands alone, in the passage's language, with no name or \
number that the quoted sentences and their title lack.

answers: only where the facts settle the goal, with the facts that show it; otherwise none. A \
known fact is cited by its number, not recorded again for that.
- value: words copied from a quoted sentence. If several fit (namesakes, or sources that disagree), \
give each. If a source denies what the goal presupposes, the words that deny it are the answer.
- list: one answer for each member. One fact may name many members, separated by commas. Include \
members from the known facts too.
- yes_no: "yes" or "no", and only where the quotes entail it. Silence is not "no".
- findings: give no answers. The facts are the result, so take the most informative on the goal and \
its criteria, from as many sources as have any, and none that is already known. Where a fact \
speaks to a criterion, that is its attribute.
- identification: give no answers, but checks: one for each candidate and constraint that the facts \
support (holds: true) or clearly rule out (holds: false). Leave the rest out. What is true of \
the candidate must come from the facts, but common knowledge may tell you that this fits a vague \
clue, as a named city fits "in Europe". Use the candidate's name as listed, if it is.
"""
    + DATA_RULE,
    """
Today is {{ view.today }}.
The user's question, for context: {{ view.question }}
Goal ({{ view.kind }}): {{ view.goal }}
{% for constraint in view.constraints %}
{{ "Criterion" if view.kind == "findings" else "Constraint" }} {{ loop.index }}: {{ constraint }}
{% endfor %}
{% if view.challenged %}
This step only tests known fact 1. Record what confirms or contradicts it, whatever the goal, and give no answers or checks.
{% endif %}

<data>
{% for row in view.candidates %}
Candidate {{ row.name }}: {% for cell in row.cells %}{{ loop.index }} {{ cell }}; {% endfor +%}
{% endfor %}
Branch so far: {{ view.summary }}
{% for seen in view.trace %}
Its last step saw: {{ seen }}
{% endfor %}
{% for fact in view.facts %}
Known fact {{ loop.index }}{% if fact.id in view.premises %} (premise){% endif %}: {{ fact.statement | clip(300) }} [entity: {{ fact.entity }}; attribute: {{ fact.attribute }}]
{% endfor %}
{% for excerpt in excerpts %}

Passage {{ loop.index }}. Title: {{ excerpt.source.title | clip(160) or "none" }}{% if excerpt.heading %}. Section: {{ excerpt.heading | clip(120) }}{% endif %}. Published: {{ excerpt.source.published or "unknown" }}
  {% for sentence in excerpt.shown %}
  ({{ loop.index }}) {{ sentence }}
  {% endfor %}
{% endfor %}
</data>
""",
)
