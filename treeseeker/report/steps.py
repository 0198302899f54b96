"""The search in plain words: its goals, operations, actions and ratings."""

from typing import Any

from treeseeker.report import links
from treeseeker.state.goals import REFERENCE
from treeseeker.state.steps import Rating
from treeseeker.state.trees import Acting, Action

_OPERATIONS = {
    "explore": "try",
    "exploit": "go deeper",
    "prune": "give up",
    "challenge": "test a fact",
    "renew": "look again",
}
_STATUSES = {
    "open": "searching",
    "exhausted": "no answer",
    "delegated": "split up",
    "shelved": "set aside",
    "dormant": "not needed",
    "resolved": "answered",
    "earlier": "from earlier work",
}


def operation(name: str) -> str:
    return _OPERATIONS.get(name, name)


def status(name: str) -> str:
    return _STATUSES.get(name, name)


def question(text: str) -> str:
    """A goal that waits for another has a gap where that one's answer will go."""
    return REFERENCE.sub(r"[the answer to \1]", text)


def rating(rated: Rating) -> str:
    return f"value {rated.value}, uncertainty {rated.uncertainty}, risk {rated.risk}"


def deeds(decision: dict[str, Any]) -> list[str]:
    """What a decision event does, or why it prunes."""
    return [deed(action) for action in Acting.model_validate(decision).actions] or [decision["cue"]]


def deed(action: Action) -> str:
    text, args = action.text, action.args
    match action.tool:
        case "search":
            return f'search "{text}"'
        case "read":
            name = links.short_place(action.uri) if action.uri.startswith("file:") else action.uri
            part = f" ({args['part']})" if args.get("part") else ""
            return f"read {name or args.get('name', '')}{part}" + f' for "{text}"' * bool(text)
        case "scan":
            return f"scan {_documents(args)} for /{text}/"
        case "each":
            return f'ask {_documents(args)}, one by one, "{text}"'
        case "query":
            return f"query the tables: {text}"
    return str(action)


def _documents(args: dict[str, Any]) -> str:
    conditions = [f"named /{args['names']}/"] if args.get("names") else []
    conditions += [f"with /{pattern}/" for pattern in args.get("having", [])]
    conditions += [f"without /{pattern}/" for pattern in args.get("without", [])]
    return f"the documents {', '.join(conditions)}".strip()
