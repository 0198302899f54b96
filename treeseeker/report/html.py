"""A result as one offline HTML page, and as a fragment for a notebook."""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    PackageLoader,
    PrefixLoader,
    StrictUndefined,
)
from markupsafe import Markup

from treeseeker.report import brief, draft, links, outline, phrases, steps
from treeseeker.report.plain import plain
from treeseeker.report.replay import changes, dated, replay
from treeseeker.report.schema import ResultData
from treeseeker.state.facts import Quote
from treeseeker.state.run import Event, Run

# Context this long was cut from a longer passage, probably inside a word.
_CUT_CONTEXT = 150
_NO_HOOKS = "report/hooks.html"


@dataclass(frozen=True)
class ShownEvidence:
    """A piece of evidence as the page shows it."""

    id: str
    statement: str
    status: str
    quote: Quote
    assumption: str | None = None
    is_cited: bool = True

    @property
    def before(self) -> str:
        text = self.quote.before
        return "… " + (text.partition(" ")[2] or text) if len(text) >= _CUT_CONTEXT else text

    @property
    def after(self) -> str:
        text = self.quote.after
        return (text.rpartition(" ")[0] or text) + " …" if len(text) >= _CUT_CONTEXT else text


def as_page(result: ResultData, run: Run | None = None, events: Iterable[Event] = ()) -> str:
    """The run adds the text around each quote, and the trees."""
    return render_page(_own_templates(), "report/page.html", result, run, events)


def render_page(
    environment: Environment,
    template: str,
    result: ResultData,
    run: Run | None = None,
    events: Iterable[Event] = (),
    *,
    hooks: str = _NO_HOOKS,
    **context: object,
) -> str:
    """The report through a template that extends `report/page.html`.

    Its blocks are `policy`, `head`, `bar`, `lead` and `scripts`. `hooks` names a template with
    the macros of `report/hooks.html`. Both templates see `context`, `result` and `run`.
    """
    events = list(events)
    board = replay(run, events) if run else None
    return environment.get_template(template).render(
        context,
        **_shown(dated(result, run, events), run),
        run=run,
        board=board,
        replay_captions=changes(board) if board else [],
        date=run.today if run else None,
        hooks_template=hooks,
    )


def as_fragment(result: ResultData) -> str:
    """With no script and no style sheet, which would reach the rest of the notebook."""
    template = _own_templates().get_template("report/notebook.html")
    return template.render(_shown(result, None), hooks_template=_NO_HOOKS)


def templates(*others: BaseLoader) -> Environment:
    """The report's templates under `report/`, beside others that get the same escaping."""
    own = PrefixLoader({"report": PackageLoader("treeseeker.report")})
    environment = Environment(
        loader=ChoiceLoader([own, *others]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_harmless,
    )
    style, script = _asset("page.css") + _asset("trees.css"), _asset("page.js") + _asset("trees.js")
    environment.globals.update(
        brief=brief,
        draft=draft,
        links=links,
        outline=outline,
        phrases=phrases,
        steps=steps,
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash(style),
        script_hash=_hash(script),
        # Behind the escaping, a second guard: nothing loads, and only our own code runs.
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
    )
    return environment


_own_templates = cache(templates)


def _shown(result: ResultData, run: Run | None) -> dict[str, object]:
    exhibits = _exhibits(result, run)
    uris = [item.quote.source.uri for item in exhibits.values()]
    places = links.short_places([*uris, *(file.uri for file in result.files)])
    return {"result": result, "exhibits": exhibits, "places": places}


def _exhibits(result: ResultData, run: Run | None) -> dict[str, ShownEvidence]:
    """In the order of their numbers, in which a reader of a printed page looks for them."""
    found = {}
    for item in result.evidence:
        kept = run.evidence.get(item.id) if run else None
        bare = Quote(text=item.quote, source=item.source, computation=item.computation)
        quote = kept.quote if kept else bare
        found[item.id] = ShownEvidence(item.id, item.statement, item.status, quote, item.assumption)
    if run:
        for id in run.evidence.keys() - found.keys():
            other = run.evidence[id]
            fact = run.facts[other.fact]
            found[id] = ShownEvidence(
                id, fact.statement, other.status, other.quote, fact.assumption, is_cited=False
            )
    return {id: found[id] for id in sorted(found, key=brief.number)}


def _harmless(value: object) -> object:
    """`show --format html` prints to a terminal, where escaping alone lets controls through."""
    return plain(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _asset(name: str) -> str:
    return (files("treeseeker.report") / "templates" / name).read_text(encoding="ascii")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
