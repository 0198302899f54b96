from tests.jobs.conftest import office

__all__ = ["office"]
