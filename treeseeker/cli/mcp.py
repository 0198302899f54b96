"""`treeseeker mcp`"""

from argparse import Namespace

from treeseeker.cli.research import flags
from treeseeker.mcp_server import server_for
from treeseeker.profiles import resources_for
from treeseeker.settings import load_settings


def run(arguments: Namespace) -> int:
    server_for(resources_for(load_settings(**flags(arguments)))).run("stdio")
    return 0
