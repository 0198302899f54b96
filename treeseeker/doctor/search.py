"""Checks the search engine with one search, made the way that a run makes it."""

from contextlib import aclosing

from treeseeker.doctor.check import Check, public_part
from treeseeker.doctor.origins import Origins
from treeseeker.errors import TreeSeekerError
from treeseeker.settings import Settings
from treeseeker.tools.toolbox import Toolbox

QUERY = "capital of Norway"


async def check_search(settings: Settings, origins: Origins) -> Check:
    check = Check("search")
    for path in settings.docs:
        check.show("documents", path, origins.of_setting("docs"))
    if settings.docs and not settings.search:
        return check.ended("skipped", "only your documents are searched, so no engine is asked")
    has_key = bool(settings.tavily_api_key)
    engine = settings.search or ("tavily" if has_key else "duckduckgo")
    default = f"default, since TAVILY_API_KEY is {'set' if has_key else 'not set'}"
    check.show("engine", engine, origins.of_setting("search") or default)
    setting = {"tavily": "tavily_base_url", "searxng": "searxng_url"}.get(engine)
    if setting and (address := getattr(settings, setting)):
        check.show("endpoint", public_part(address), origins.of_setting(setting))
    if engine == "tavily":
        check.show("key", "set" if has_key else "none", origins.of_setting("tavily_api_key"))

    # A cached result would prove nothing, and a filter could hide a good one.
    plain = {"docs": [], "no_cache": True, "allow_domain": [], "block_domain": [], "since": None}
    try:
        async with aclosing(Toolbox(settings.model_copy(update=plain))) as tools:
            found = await tools.search(QUERY, 1)
    except TreeSeekerError as error:
        return check.ended("failed", error)
    outcome = "a search found a page" if found.documents else "it answered, with no results"
    return check.ended("ok", ". ".join([outcome, *found.warnings]))
