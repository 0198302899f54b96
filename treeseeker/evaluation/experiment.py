"""Logs finished sheets to LangSmith: the suite as a dataset, and each method as an experiment."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any
from uuid import UUID, uuid4, uuid5

from langsmith import Client
from langsmith.utils import LangSmithError, LangSmithNotFoundError, get_env_var

from treeseeker.errors import SettingsError, TreeSeekerError
from treeseeker.evaluation.outcomes import Outcome
from treeseeker.evaluation.runner import MethodOutcomes
from treeseeker.evaluation.suites import Question, Suite

_UPLOADS_AT_ONCE = 8


class Experiments:
    """Of an encrypted set it sends row numbers and scores, and no text."""

    def __init__(self, suite: Suite, conditions: dict[str, Any], judge: str | None) -> None:
        if not get_env_var("API_KEY"):
            raise SettingsError("langsmith: set LANGSMITH_API_KEY")
        self._suite, self._conditions, self._judge = suite, conditions, judge
        # Batches are sent in the background, where a refusal would go unnoticed.
        self._client = Client(auto_batch_tracing=False)

    def log(self, sheet: MethodOutcomes) -> str:
        """Returns the experiment's name."""
        name = f"{self._suite.name}-{sheet.method}-{uuid4().hex[:8]}"
        try:
            dataset = self._dataset()
            about = self._conditions | {"method": sheet.method, "judge_model": self._judge}
            project = self._client.create_project(
                name, reference_dataset_id=dataset, metadata=about
            )
            log_one = partial(self._log_run, sheet.method, dataset, project.id)
            with ThreadPoolExecutor(_UPLOADS_AT_ONCE) as pool:
                list(pool.map(log_one, self._suite.questions, sheet.outcomes))
        except LangSmithError as error:  # Its message may quote part of the key.
            raise TreeSeekerError(
                f"LangSmith did not take the experiment ({type(error).__name__}). The results "
                "are saved: check LANGSMITH_API_KEY and LANGSMITH_ENDPOINT, and run it again"
            ) from None
        return name

    def _dataset(self) -> UUID:
        """One for each version of a suite, so that experiments on it can be compared."""
        suite, client = self._suite, self._client
        name = f"treeseeker-{suite.name}-{suite.digest[:8]}"
        try:
            id: UUID = client.read_dataset(dataset_name=name).id
        except LangSmithNotFoundError:
            id = client.create_dataset(name).id
        known = {example.id for example in client.list_examples(dataset_id=id)}
        missing = [
            {
                "id": uuid5(id, question.id),
                "inputs": self._inputs(question),
                "outputs": {} if suite.encrypted else {"answers": question.answers},
            }
            for question in suite.questions
            if uuid5(id, question.id) not in known
        ]
        if missing:
            client.create_examples(dataset_id=id, examples=missing)
        return id

    def _inputs(self, question: Question) -> dict[str, Any]:
        return question.model_dump(include={"id"} if self._suite.encrypted else {"id", "question"})

    def _log_run(
        self, method: str, dataset: UUID, project: UUID, question: Question, outcome: Outcome
    ) -> None:
        id, ended = uuid4(), datetime.now(UTC)
        started = ended - timedelta(seconds=outcome.seconds)
        self._client.create_run(
            method,
            self._inputs(question),
            "chain",
            id=id,
            session_id=project,
            reference_example_id=uuid5(dataset, question.id),
            outputs=outcome.model_dump(mode="json"),
            error=f"failed: {outcome.stop_reason}" if outcome.verdict == "failed" else None,
            start_time=started,
            end_time=ended,
        )
        scores = {"exact_match": float(outcome.is_right), "f1": outcome.f1}
        if self._judge:
            scores["judged_accuracy"] = float(outcome.judged.get(self._judge, False))
        if outcome.supporting:
            scores["citation_recall"] = outcome.cited_supporting / outcome.supporting
        if outcome.supporting and outcome.cited:
            scores["citation_precision"] = outcome.cited_supporting / outcome.cited
        for key, score in scores.items():
            self._client.create_feedback(
                id, key, score=round(score, 4), session_id=project, start_time=started
            )
