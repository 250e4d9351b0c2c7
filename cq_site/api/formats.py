"""JSON in and out, through pydantic's parser: it is fast, and refuses deep nesting and broken Unicode."""

import codecs
from collections.abc import Iterable, Mapping
from typing import IO, Any

import pydantic_core
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from cq_client.core.errors import InvalidInputError


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: object = None) -> Any:
        body = stream.read()  # `web.front` has limited its size
        try:
            data = pydantic_core.from_json(body.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
        except ValueError as error:
            raise InvalidInputError("body", f"is not valid JSON: {error}") from None
        if not isinstance(data, dict):
            raise InvalidInputError("body", "must be a JSON object")
        return data


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, media_type: str | None = None, context: Mapping[str, Any] | None = None) -> bytes:
        return pydantic_core.to_json(data)


class AlwaysJson(BaseContentNegotiation):
    """There is one format, so `curl -d` works without a header."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return next(iter(parsers))

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
