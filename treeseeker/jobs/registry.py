"""Every job, by the name that a run stores."""

from treeseeker.jobs.answer import AnswerJob
from treeseeker.jobs.brief import BriefJob
from treeseeker.jobs.check import CheckJob
from treeseeker.jobs.compare import CompareJob
from treeseeker.jobs.typed import TypedJob
from treeseeker.nodes.deps import Job

JOBS: dict[str, Job] = {
    "answer": AnswerJob(),
    "typed": TypedJob(),
    "check": CheckJob(),
    "brief": BriefJob(),
    "compare": CompareJob(),
}
