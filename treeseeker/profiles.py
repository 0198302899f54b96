"""Fits the graph to a model. The full profile is the graph as it stands."""

from langchain_core.language_models import BaseChatModel
from langchain_core.retrievers import BaseRetriever

from treeseeker.compact.profile import COMPACT
from treeseeker.graph.resources import Resources
from treeseeker.models.choose import choose_model
from treeseeker.nodes.deps import Overrides
from treeseeker.settings import Settings

PROFILES: dict[str, Overrides] = {"full": {}, "compact": COMPACT}


def resources_for(
    settings: Settings, chat: BaseChatModel | None = None, retriever: BaseRetriever | None = None
) -> Resources:
    model = choose_model(settings, chat)
    return Resources(settings, model, retriever, PROFILES[model.profile])
