"""The toolkit's own `nat` command, with one more kind of model: a ScriptedModel on loopback.

It imports nothing of Steward, which the toolkit has to find by its entry point.
"""

import httpx
from langchain_core.messages import AIMessage, convert_to_openai_messages
from langchain_core.runnables import RunnableLambda
from nat.builder.framework_enum import LLMFrameworkEnum
from nat.builder.llm import LLMProviderInfo
from nat.cli.main import run_cli
from nat.cli.register_workflow import register_llm_client, register_llm_provider
from nat.data_models.llm import LLMBaseConfig


class ScriptedConfig(LLMBaseConfig, name="scripted"):
    url: str


@register_llm_provider(config_type=ScriptedConfig)
async def provider(config, builder):
    yield LLMProviderInfo(config=config, description="A scripted model")


@register_llm_client(config_type=ScriptedConfig, wrapper_type=LLMFrameworkEnum.LANGCHAIN)
async def client(config, builder):
    def complete(messages):
        body = {"messages": convert_to_openai_messages(messages)}
        answer = httpx.post(f"{config.url}/chat/completions", json=body, trust_env=False, timeout=60).json()
        return AIMessage(answer["choices"][0]["message"]["content"])

    yield RunnableLambda(complete)


if __name__ == "__main__":
    raise SystemExit(run_cli())
