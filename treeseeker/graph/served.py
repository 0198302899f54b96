"""The graph that `langgraph.json` names. Its settings come from the server's environment."""

from treeseeker.graph.resources import Resources
from treeseeker.graph.wiring import wire
from treeseeker.settings import load_settings

graph = wire(Resources.of(load_settings()))
