"""What a host can set. docs/hosting.md describes each `DOPASCOPE_<NAME>` variable."""

import os
from pathlib import Path

from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class SetupError(ValueError):
    """A mistake of the host's, found at start."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DOPASCOPE_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8050, ge=1, le=65535)
    # A connection stays with its worker, so with one per core a queue can form beside an idle core.
    workers: int = Field(default=min((os.cpu_count() or 1) + 1, 4), ge=1, le=256)
    path_prefix: str = Field(default="/", pattern=r"^[\w./~-]*$")
    presets: Path | None = None
    decks: Path | None = None
    theories: Path | None = None
    redis_url: str | None = Field(default=None, pattern=r"^(rediss?|unix)://")
    read_ahead: bool = True
    frame_ancestors: str = Field(default="*", pattern=r"^[^;,\r\n]+$")

    @field_validator("path_prefix")
    @classmethod
    def _between_slashes(cls, prefix: str) -> str:
        return f"/{prefix.strip('/')}/".replace("//", "/")
