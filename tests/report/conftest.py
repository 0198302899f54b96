import pytest

from tests.jobs.conftest import office
from tests.report.views import VIEWS

__all__ = ["office"]


@pytest.fixture(params=VIEWS)
def read(request):
    """The words that a reader sees in one of the views."""
    return lambda result: " ".join(VIEWS[request.param](result).split())
