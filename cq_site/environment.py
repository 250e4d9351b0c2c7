"""The server's environment variables. A malformed one stops the start, by name."""

import os
from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import AnyHttpUrl, AnyUrl, Field, UrlConstraints, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True)

    cq_data_dir: Path = platformdirs.user_data_path("cq-server", appauthor=False)
    cq_base_url: AnyHttpUrl | None = None
    cq_secret_key: str | None = Field(None, min_length=32)
    cq_open_commons: bool = False
    database_url: str | None = Field(None, pattern=r"^postgres(ql)?://")
    redis_url: Annotated[AnyUrl, UrlConstraints(allowed_schemes=["redis", "rediss"])] | None = None


def read_environment() -> Environment:
    try:
        return Environment()
    except ValidationError as error:
        problems = (f"{str(problem['loc'][0]).upper()}: {problem['msg']}" for problem in error.errors())
        raise SystemExit(os.linesep.join(f"Error: {problem}" for problem in problems)) from None
