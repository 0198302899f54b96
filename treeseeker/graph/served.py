"""The graph that `langgraph.json` names. Its settings come from the server's environment."""

from treeseeker.graph.wiring import wire
from treeseeker.profiles import resources_for
from treeseeker.settings import load_settings

graph = wire(resources_for(load_settings()))
