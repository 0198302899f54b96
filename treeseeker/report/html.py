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

from treeseeker.report import brief, draft, links, outline, phrases
from treeseeker.report.plain import plain
from treeseeker.report.replay import replay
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
    return environment.get_template(template).render(
        context,
        result=result,
        run=run,
        exhibits=_exhibits(result, run),
        board=replay(run, events) if run else None,
        date=run.today if run else None,
        hooks_template=hooks,
    )


def as_fragment(result: ResultData) -> str:
    """With no script and no style sheet, which would reach the rest of the notebook."""
    template = _own_templates().get_template("report/notebook.html")
    return template.render(
        result=result, exhibits=_exhibits(result, None), hooks_template=_NO_HOOKS
    )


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
    style, script = _asset("page.css") + _asset("trees.css"), _asset("page.js")
    environment.globals.update(
        brief=brief,
        draft=draft,
        links=links,
        outline=outline,
        phrases=phrases,
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash(style),
        script_hash=_hash(script),
        # Behind the escaping, a second guard: nothing loads, and only our own code runs.
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
    )
    return environment


_own_templates = cache(templates)


def _exhibits(result: ResultData, run: Run | None) -> dict[str, ShownEvidence]:
    found = {}
    for item in result.evidence:
        kept = run.evidence.get(item.id) if run else None
        quote = kept.quote if kept else Quote(text=item.quote, source=item.source)
        found[item.id] = ShownEvidence(item.id, item.statement, item.status, quote)
    if run:
        for id, other in run.evidence.items():
            statement = run.facts[other.fact].statement
            found.setdefault(
                id, ShownEvidence(id, statement, other.status, other.quote, is_cited=False)
            )
    return found


def _harmless(value: object) -> object:
    """`show --format html` prints to a terminal, where escaping alone lets controls through."""
    return plain(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _asset(name: str) -> str:
    return (files("treeseeker.report") / "templates" / name).read_text(encoding="ascii")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
