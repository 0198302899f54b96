"""Providers echo keys in their error bodies. This takes them out before anything records one."""

import os
import re
from collections.abc import Iterable
from typing import Any

from langchain_core.callbacks import AsyncCallbackManager, BaseCallbackHandler
from langchain_core.language_models import BaseChatModel
from langchain_core.runnables.config import ensure_config, get_async_callback_manager_for_config
from pydantic import SecretStr

from treeseeker.network import causes

KEY_SHAPED = r"\b(?:sk-|AIza|gsk_|xai-)[\w*.-]{8,}"
PASSWORD_IN_ADDRESS = r"(?<=://)[^/\s]+(?=@)"
KEY_VARIABLE = re.compile(r"\w*(API_KEY|_TOKEN|_SECRET|ACCESS_KEY)")


def key_pattern(keys: Iterable[str] = ()) -> re.Pattern[str]:
    """Matches these keys, those that clients take from the environment, and what looks like one."""
    keys = [*keys, *(value for name, value in os.environ.items() if KEY_VARIABLE.fullmatch(name))]
    # A placeholder such as "x", for a server that wants no key, would match everywhere.
    known = [re.escape(key) for key in sorted(keys, key=len, reverse=True) if len(key) > 5]
    return re.compile("|".join([*known, KEY_SHAPED, PASSWORD_IN_ADDRESS]))


class Redactor(BaseCallbackHandler):
    run_inline = True

    def __init__(self, chat: BaseChatModel) -> None:
        keys = [v.get_secret_value() for v in vars(chat).values() if isinstance(v, SecretStr)]
        self._keys = key_pattern(keys)

    def callbacks(self) -> AsyncCallbackManager:
        """The callbacks of the current run, with this one ahead of every tracer."""
        manager = get_async_callback_manager_for_config(ensure_config()).copy()
        manager.handlers.insert(0, self)
        return manager

    def on_llm_error(self, error: BaseException, **kwargs: Any) -> None:
        for link in causes(error):
            link.args = tuple(self.clean(list(link.args)))
            vars(link).update(self.clean(vars(link)))
        for generations in getattr(kwargs.get("response"), "generations", []):
            for generation in generations:
                message = generation.message
                message.response_metadata = self.clean(message.response_metadata)

    def clean(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self.clean(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self.clean(item) for item in value]
        return self._keys.sub("[key]", value) if isinstance(value, str) else value
