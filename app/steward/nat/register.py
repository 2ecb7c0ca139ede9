"""The `nat.plugins` entry point: `_type: steward` under `memory:` in a workflow."""

import asyncio
import os
from collections.abc import AsyncIterator

from nat.plugin_api import Builder, MemoryBaseConfig, MemoryEditor, register_memory
from pydantic import Field, SecretStr


class StewardMemoryConfig(MemoryBaseConfig, name="steward"):  # type: ignore[misc, call-arg]
    """Memory kept as Steward's notes, with each user behind a wall of their own."""

    url: str | None = Field(
        default=None, description="A running Steward. Default: STEWARD_URL, or this machine's home."
    )
    key: SecretStr | None = Field(default=None, description="From `steward key create`. Default: STEWARD_KEY.")
    owner_user_id: str | None = Field(
        default=None, description="The one user_id that is the key's owner, and so shares their notes and mail."
    )
    budget: int = Field(default=4000, ge=200, description="The most characters of text that one search recalls.")


@register_memory(config_type=StewardMemoryConfig)  # type: ignore[untyped-decorator]
async def steward_memory(config: StewardMemoryConfig, builder: Builder) -> AsyncIterator[MemoryEditor]:
    # The toolkit loads every plugin's registration when it starts, used or not.
    from steward.nat.editor import StewardEditor
    from steward.operations.link import open_link

    link = open_link(url=config.url, key=config.key.get_secret_value() if config.key else os.getenv("STEWARD_KEY", ""))
    await asyncio.to_thread(link.call, "whoami", {})  # A wrong key stops the workflow from starting.
    yield StewardEditor(lambda user: link if user == config.owner_user_id else link.for_user(user), config.budget)
