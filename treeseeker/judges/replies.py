"""The full profile's replies: what can be wrong with each, and what its numbers stand for."""

from collections.abc import Sequence

from treeseeker.judges.findings import locate
from treeseeker.prompts.decide import DecideReply, Explore, GoalOptions, Rated, RatedMove
from treeseeker.prompts.derive import DeriveReply
from treeseeker.prompts.extract import MAX_FACTS, Backing, ExtractReply
from treeseeker.prompts.section import SectionReply
from treeseeker.prompts.template import not_each_once, out_of_range
from treeseeker.prompts.write import WriteReply
from treeseeker.state.derivation import Formula, Operand
from treeseeker.state.dossiers import AnswerContext, Computation
from treeseeker.state.drafts import Draft, DraftClaim
from treeseeker.state.facts import Assertion
from treeseeker.state.parts import SectionInput
from treeseeker.state.steps import Assessment, Decision, Excerpt, Proposal, Rating, Reading
from treeseeker.state.trees import Action, Intent
from treeseeker.state.views import StepView, TreeView
from treeseeker.text.names import is_grounded
from treeseeker.text.values import states
from treeseeker.text.words import clip, tokens, unique

_MAX_CLAIMS = 40
_MAX_ANSWERS = 40


def _given(*numbers: int | None) -> list[int]:
    return [number for number in numbers if number is not None]


def decide_fault(reply: DecideReply, trees: Sequence[TreeView]) -> str | None:
    if fault := not_each_once("goal", [options.goal for options in reply.goals], trees):
        return fault
    for options in reply.goals:
        tree = trees[options.goal - 1]
        moves = [move for move in (options.exploit, options.explore) if move]
        branches = [option.branch for option in (options.exploit, options.prune) if option]
        fault = out_of_range(
            {
                "branch": (branches, len(tree.branches)),
                "path": (
                    _given(options.explore.path if options.explore else None),
                    len(tree.paths),
                ),
                "page": ([m.page or 0 for m in moves if m.tool != "search"], len(tree.leads)),
                "fact": ([n for move in moves for n in move.relies_on], len(tree.facts)),
            }
        )
        if fault:
            return f"under goal {options.goal}, {fault}"
    return None


def decisions(reply: DecideReply, trees: Sequence[TreeView]) -> list[Decision]:
    return [d for options in reply.goals for d in _options(options, trees[options.goal - 1])]


def _options(options: GoalOptions, tree: TreeView) -> list[Decision]:
    found = []
    if exploit := options.exploit:
        found.append(_move(exploit, tree, tree.branches[exploit.branch - 1].node))
    if explore := options.explore:
        found.append(
            _move(explore, tree, tree.paths[explore.path - 1].node if explore.path else None)
        )
    if prune := options.prune:
        node, cue = tree.branches[prune.branch - 1].node, clip(prune.cue, 240) or "a dead end"
        found.append(
            Decision(goal=tree.goal, operation="prune", node=node, cue=cue, rating=_rating(prune))
        )
    return found


def _move(move: RatedMove, tree: TreeView, node: str | None) -> Decision:
    uri = tree.leads[move.page - 1].uri if move.page and move.tool != "search" else ""
    return Decision(
        goal=tree.goal,
        operation="explore" if isinstance(move, Explore) else "exploit",
        node=node,
        intent=Intent(kind="source", text=uri) if uri else None,
        action=Action(tool=move.tool, text=clip(move.text, 300), uri=uri),
        premises=[tree.facts[number - 1].id for number in move.relies_on],
        rating=_rating(move),
    )


def _rating(rated: Rated) -> Rating:
    return Rating(value=rated.value, uncertainty=rated.uncertainty, risk=rated.risk)


def extract_fault(reply: ExtractReply, shown: tuple[StepView, Sequence[Excerpt]]) -> str | None:
    view, excerpts = shown
    backings: list[Backing] = [*reply.answers, *reply.checks]
    fault = out_of_range(
        {
            "passage": ([fact.passage for fact in reply.facts], len(excerpts)),
            "new fact": ([n for b in backings for n in b.new_facts], len(reply.facts)),
            "known fact": ([n for b in backings for n in b.known_facts], len(view.facts)),
            "constraint": ([check.constraint for check in reply.checks], len(view.constraints)),
        }
    )
    for fact in [] if fault else reply.facts:
        used = [fact.first_sentence, fact.last_sentence]
        if wrong := out_of_range({"sentence": (used, len(excerpts[fact.passage - 1].sentences))}):
            return f"in passage {fact.passage}, {wrong}"
    return fault


def reading(reply: ExtractReply, view: StepView, excerpts: Sequence[Excerpt]) -> Reading:
    result = Reading(
        list_is_whole=reply.list_is_whole,
        progress=clip(reply.progress, 200),
        uncertainty=clip(reply.uncertainty, 200),
        read=[excerpt.mark(view.goal) for excerpt in excerpts],
    )
    place: dict[int, int] = {}
    for number, fact in enumerate(reply.facts[:MAX_FACTS], start=1):
        said = Assertion(**fact.model_dump(include=set(Assertion.model_fields)))
        span = fact.first_sentence - 1, fact.last_sentence - 1
        if finding := locate(excerpts[fact.passage - 1], *span, said):
            place[number] = len(result.findings)
            result.findings.append(finding)

    def support(backing: Backing) -> dict[str, list[int] | list[str]]:
        """Nothing at all, where a fact that it needs was not in its passage."""
        if not set(backing.new_facts) <= place.keys():
            return {}
        known = [view.facts[number - 1].id for number in backing.known_facts]
        return {"findings": [place[number] for number in backing.new_facts], "facts": known}

    result.proposals = [
        Proposal.model_validate({"value": clip(answer.value, 400), **support(answer)})
        for answer in reply.answers[:_MAX_ANSWERS]
    ]
    text = "\n".join(f"{e.source.title}\n{e.text}" for e in excerpts)
    named = "\n".join(
        [text, *(row.name for row in view.candidates), *(f.statement for f in view.facts)]
    )
    result.assessments = [
        Assessment.model_validate(
            {
                "candidate": clip(check.candidate, 120),
                "constraint": check.constraint - 1,
                "holds": check.holds,
                **support(check),
            }
        )
        for check in reply.checks[:_MAX_ANSWERS]
        if tokens(check.candidate) and is_grounded(check.candidate, named, is_sentence=False)
    ]
    return result


def derive_fault(reply: DeriveReply, view: Computation) -> str | None:
    used = _given(*(operand.number for operand in reply.operands))
    if fault := out_of_range({"value": (used, len(view.operands))}):
        return fault
    for operand in reply.operands:
        constant = operand.read_as or ""
        if operand.number is None and not states(f"{view.question} {view.today}", constant):
            return f"the constant {constant!r} is neither in the question nor today's date"
    if reply.operation == "count" and len(set(used)) < len(reply.operands):
        return "count each listed value at most once, and no constants"
    chosen = formula(reply, view)
    if chosen and chosen.result() is None:
        return (
            "code cannot compute that: the operands must be all bare numbers or all dates (restate "
            "them in read_as), as many as the operation takes, and must not tie"
        )
    return None


def formula(reply: DeriveReply, view: Computation) -> Formula | None:
    known = "\n".join([view.question, view.goal, *map(str, view.operands), *view.origins])
    operands = []
    for chosen in reply.operands:
        if chosen.number is None:
            operands.append(Operand(chosen.read_as or "", chosen.read_as or ""))
            continue
        listed = view.operands[chosen.number - 1]
        is_known = tokens(chosen.label) and is_grounded(chosen.label, known, is_sentence=False)
        read_as = None if chosen.read_as == listed.value else chosen.read_as
        label = clip(chosen.label if is_known else listed.label, 200)
        operands.append(Operand(label, listed.value, read_as and clip(read_as, 100)))
    return Formula(reply.operation, operands) if reply.operation else None


def write_fault(reply: WriteReply, view: AnswerContext) -> str | None:
    return out_of_range(
        {
            "fact": ([n for claim in reply.claims for n in claim.facts], len(view.facts)),
            "derivation": (_given(*(c.derivation for c in reply.claims)), len(view.derived)),
        }
    )


def draft(reply: WriteReply, view: AnswerContext) -> Draft:
    claims = []
    for claim in reply.claims[:_MAX_CLAIMS]:
        facts = [view.facts[number - 1].fact.id for number in claim.facts]
        derived = view.derived[claim.derivation - 1] if claim.derivation else None
        claims.append(
            DraftClaim(
                text=clip(claim.text, 600),
                translation=claim.translation and clip(claim.translation, 600),
                facts=unique(facts + (derived.facts if derived else [])),
                derivation=derived.derivation if derived else None,
            )
        )
    return Draft(
        answer=clip(reply.answer or "", 1000) or None,
        translation=reply.translation and clip(reply.translation, 1000),
        is_whole=reply.is_whole,
        claims=[claim for claim in claims if claim.text],
        assumptions=[clip(text, 400) for text in reply.assumptions[:5] if text],
    )


def section_fault(reply: SectionReply, topic: SectionInput) -> str | None:
    cells = [s.criterion or 0 for s in reply.sentences if topic.criteria and s.facts]
    return out_of_range(
        {
            "fact": ([n for sentence in reply.sentences for n in sentence.facts], len(topic.facts)),
            "criterion": (cells, len(topic.criteria)),
        }
    )


def section(reply: SectionReply, topic: SectionInput) -> list[DraftClaim]:
    columns = dict(enumerate(topic.criteria, start=1))
    return [
        DraftClaim(
            text=clip(sentence.text, 600),
            translation=sentence.translation and clip(sentence.translation, 600),
            facts=unique(topic.facts[number - 1].fact.id for number in sentence.facts),
            column=columns.get(sentence.criterion or 0),
        )
        for sentence in reply.sentences[: 2 * len(columns) or topic.sentences]
        if tokens(sentence.text) and (not columns or sentence.criterion in columns)
    ]
