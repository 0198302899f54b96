"""Hosted and self-hosted models: what each provider needs, and its LangChain client."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from dotenv import dotenv_values
from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr, ValidationError

from treeseeker.errors import SettingsError
from treeseeker.models.failures import SettingNames
from treeseeker.network import check_environment, proxy_for
from treeseeker.settings import Settings, first_problem

AZURE_API_VERSION = "2025-04-01-preview"
"""No stable dated version serves the Responses API, which some deployments need."""
GEMINI_ADDRESS = "https://generativelanguage.googleapis.com"


@dataclass(frozen=True)
class Provider:
    package: str
    keys: tuple[str, ...] = ()
    """The variables that may hold its key, if it needs one and we know where."""
    address: str | None = None


PROVIDERS = {
    "openai": Provider("langchain-openai", ("OPENAI_API_KEY",), "OPENAI_BASE_URL"),
    "azure_openai": Provider(
        "langchain-openai", ("AZURE_OPENAI_API_KEY",), "AZURE_OPENAI_ENDPOINT"
    ),
    "anthropic": Provider("langchain-anthropic", ("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL"),
    "google_genai": Provider(
        "langchain-google-genai", ("GOOGLE_API_KEY", "GEMINI_API_KEY"), "GOOGLE_GEMINI_BASE_URL"
    ),
    "ollama": Provider("langchain-ollama", (), "OLLAMA_HOST"),
    "mistralai": Provider("langchain-mistralai", ("MISTRAL_API_KEY",)),
    "nvidia": Provider("langchain-nvidia-ai-endpoints"),
    "azure_ai": Provider("langchain-azure-ai"),
    **dict.fromkeys(
        ("google_vertexai", "google_anthropic_vertex"), Provider("langchain-google-vertexai")
    ),
    **dict.fromkeys(
        ("bedrock", "bedrock_converse", "anthropic_bedrock"), Provider("langchain-aws")
    ),
    **{name: Provider(f"langchain-{name}") for name in ("huggingface", "ibm", "litellm", "meta")},
    **{
        name: Provider(f"langchain-{name}", (f"{name.upper()}_API_KEY",))
        for name in (
            *("baseten", "cohere", "deepseek", "fireworks", "groq"),
            *("openrouter", "perplexity", "together", "upstage", "xai"),
        )
    },
}
"""Listed here, not asked of LangChain, so that choosing a model imports no client."""


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    address: str | None
    blame: SettingNames
    client: Callable[[], BaseChatModel]


def endpoint_for(name: str, setting: str, settings: Settings) -> Endpoint:
    """Raises `SettingsError` for whatever is known to be wrong without making a call."""
    prefix, colon, model = name.partition(":")
    if not colon or prefix not in PROVIDERS:  # Such as qwen3:8b, or ft:gpt-4o:acme.
        prefix, model = "openai", name
    if not model:
        raise SettingsError(f"{setting}: a model's name must follow {name}")
    provider = PROVIDERS[prefix]
    if find_spec(provider.package.replace("-", "_")) is None:
        raise SettingsError(f"{setting}: {prefix} needs a package: pip install {provider.package}")

    variables = _variables()
    key = next((SecretStr(variables[k]) for k in provider.keys if k in variables), None)
    address = variables.get(provider.address or "")
    # OPENAI_BASE_URL fills the same setting as --base-url, but is no address for others' keys.
    if prefix == "openai" or settings.base_url != variables.get("OPENAI_BASE_URL"):
        address = settings.base_url or address
    if prefix == "openai":
        key = settings.openai_api_key
        if not key and not address:
            raise SettingsError(
                f"{setting}: {name} needs OPENAI_API_KEY or --base-url, "
                "or a provider before it, as in anthropic:NAME, ollama:NAME or local:FILE.gguf"
            )
    elif provider.keys and not key:
        raise SettingsError(f"{setting}: {name} needs {provider.keys[0]}")
    if prefix == "azure_openai" and not address:
        raise SettingsError(f"{setting}: {name} needs {provider.address}")
    if key and not (key.get_secret_value().isascii() and key.get_secret_value().isprintable()):
        raise SettingsError(f"{provider.keys[0]} holds a line break or another stray character")

    places = " or ".join(filter(None, ["--base-url", provider.address]))
    blame = SettingNames(
        model="--model (TREESEEKER_MODEL)" if setting == "model" else "TREESEEKER_EXTRACT_MODEL",
        key=provider.keys[0] if provider.keys else "its credentials",
        address=places if address or prefix == "ollama" else None,
    )
    version = variables.get("OPENAI_API_VERSION", AZURE_API_VERSION)
    return Endpoint(
        prefix, model, address, blame, lambda: _client(prefix, model, key, address, version)
    )


def _variables() -> dict[str, str]:
    """Providers' clients read only the environment, and a key may be in `.env`."""
    found = dotenv_values(".env") | {name: value for name, value in os.environ.items() if value}
    return {name: value for name, value in found.items() if value}


def _client(
    provider: str, model: str, key: SecretStr | None, address: str | None, azure_version: str
) -> BaseChatModel:
    from langchain.chat_models import init_chat_model

    check_environment()
    options: dict[str, Any] = {"disable_streaming": True}
    if key:
        options["api_key"] = key
    if address:
        options["azure_endpoint" if provider == "azure_openai" else "base_url"] = address
    # Retries are ours, since only we know the budget.
    if provider in ("openai", "azure_openai", "anthropic", "google_genai"):
        options["max_retries"] = 0
    if provider in ("openai", "azure_openai", "ollama"):
        options["temperature"] = 0
    if provider in ("openai", "azure_openai"):
        from openai import DefaultAsyncHttpxClient

        # The default client is one for the process, and breaks when its first loop closes.
        options["http_async_client"] = DefaultAsyncHttpxClient()
    if provider == "openai" and address:
        options |= {"api_key": key or SecretStr("none"), "use_responses_api": False}
    if provider == "azure_openai":
        options |= {"azure_deployment": model, "api_version": azure_version}
    if provider == "google_genai" and (proxy := proxy_for(address or GEMINI_ADDRESS)):
        import httpx

        # Without a transport it uses aiohttp, which ignores ALL_PROXY and cannot speak SOCKS.
        options["client_args"] = {"transport": httpx.AsyncHTTPTransport(proxy=proxy.url)}
    try:
        chat: BaseChatModel = init_chat_model(model, model_provider=provider, **options)
    except ValidationError as error:
        raise SettingsError(f"{provider}:{model}: {first_problem(error)}") from None
    except (ImportError, ValueError) as error:
        raise SettingsError(f"{provider}:{model}: {' '.join(str(error).split())}") from None
    return chat
