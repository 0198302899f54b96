"""From the settings to a model: which one, in which profile, and at what price."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from langchain_core.language_models import BaseChatModel

from treeseeker.errors import SettingsError
from treeseeker.models.embedded import EmbeddedChatModel
from treeseeker.models.failures import SettingNames
from treeseeker.models.prices import FREE, Price, flat_price, listed_price
from treeseeker.models.providers import endpoint_for
from treeseeker.models.request import Model, ReplyT, Request
from treeseeker.models.structured import StructuredModel
from treeseeker.models.weights import DEFAULT_REPOSITORY, given_file, weights_for
from treeseeker.settings import Settings
from treeseeker.state.usage import Meter

DEFAULT_HOSTED = "gpt-5.4-mini"
DEFAULT_EMBEDDED = f"local:{DEFAULT_REPOSITORY}"
EMBEDDED_CONTEXT = {"compact": 4096, "full": 16_384}


@dataclass(frozen=True)
class ModelChoice:
    name: str
    profile: Literal["full", "compact"]
    priced: bool
    connect: Callable[[], Model]
    """Blocks, and may download and load weights. What it returns serves one event loop."""


@dataclass(frozen=True)
class _Candidate:
    name: str
    chat: Callable[[], BaseChatModel]
    price: Price | None
    blame: SettingNames
    embedded: bool = False
    is_given: bool = False

    def connect(self) -> Model:
        chat = self.chat()
        if isinstance(chat, EmbeddedChatModel):
            chat.load()
        return StructuredModel(chat, self.name, self.price, self.blame, is_given=self.is_given)


@dataclass(frozen=True)
class _WithExtractor:
    main: Model
    extractor: Model

    @property
    def name(self) -> str:
        return self.main.name

    @property
    def reading_tokens(self) -> int:
        return min(self.main.reading_tokens, self.extractor.reading_tokens)

    async def ask(self, request: Request[ReplyT], meter: Meter) -> ReplyT | None:
        model = self.extractor if request.name == "extract" else self.main
        return await model.ask(request, meter)


def choose_model(settings: Settings, given: BaseChatModel | None = None) -> ModelChoice:
    """Loads nothing and calls nothing, and raises `SettingsError` for what is plainly wrong."""
    stated = _stated_price(settings)
    if given is not None:
        main = _given(given)
    else:
        main = _named(settings.model or _default(settings), "model", settings)
    if stated and not main.embedded:
        main = replace(main, price=stated)
    extractor = None
    if settings.extract_model:
        extractor = _named(settings.extract_model, "extract_model", settings)
        extractor = replace(extractor, price=extractor.price or stated)
    unpriced = [model.name for model in (main, extractor) if model and model.price is None]
    if unpriced and settings.max_cost is not None:
        raise SettingsError(
            f"max_cost: the price of {unpriced[0]} is unknown: set TREESEEKER_INPUT_PRICE and "
            "TREESEEKER_OUTPUT_PRICE, in US dollars a million tokens"
        )

    def connect() -> Model:
        return _WithExtractor(main.connect(), extractor.connect()) if extractor else main.connect()

    profile = settings.profile or ("compact" if main.embedded else "full")
    return ModelChoice(main.name, profile, not unpriced, connect)


def _default(settings: Settings) -> str:
    if settings.base_url:
        raise SettingsError("model: a base URL is set, so name its model with --model")
    return DEFAULT_HOSTED if settings.openai_api_key else DEFAULT_EMBEDDED


def _stated_price(settings: Settings) -> Price | None:
    if settings.input_price is None and settings.output_price is None:
        return None
    if settings.input_price is None or settings.output_price is None:
        raise SettingsError("set both TREESEEKER_INPUT_PRICE and TREESEEKER_OUTPUT_PRICE")
    return flat_price(settings.input_price, settings.output_price)


def _named(name: str, setting: str, settings: Settings) -> _Candidate:
    if name.startswith("local:"):
        return _embedded(name.removeprefix("local:") or DEFAULT_REPOSITORY, settings)
    endpoint = endpoint_for(name, setting, settings)
    price = _price(endpoint.model, endpoint.provider, endpoint.address)
    return _Candidate(name, endpoint.client, price, endpoint.blame)


def _embedded(source: str, settings: Settings) -> _Candidate:
    file = given_file(source)
    context = EMBEDDED_CONTEXT[settings.profile or "compact"]

    def chat() -> BaseChatModel:
        path = file or weights_for(source, settings.home / "models")
        return EmbeddedChatModel(path=path, context=context)

    return _Candidate(f"local:{source}", chat, FREE, SettingNames(), embedded=True)


def _given(chat: BaseChatModel) -> _Candidate:
    if isinstance(chat, EmbeddedChatModel):
        return _Candidate(f"local:{chat.path}", lambda: chat, FREE, SettingNames(), embedded=True)
    # What LangChain tells its tracers is the one description that all chat models share.
    about = chat._get_ls_params()
    name = about.get("ls_model_name") or type(chat).__name__
    address = getattr(chat, "openai_api_base", None)
    price = _price(name, about.get("ls_provider"), address)
    return _Candidate(name, lambda: chat, price, SettingNames(), is_given=True)


def _price(model: str, provider: str | None, address: str | None) -> Price | None:
    if provider == "ollama":
        return None if model.endswith("cloud") else FREE
    return listed_price(model, provider, address)
