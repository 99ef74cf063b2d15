import json
from typing import IO, Any

from django.conf import settings
from rest_framework import exceptions, parsers

from acrostica.middleware import NUL


class JSONParser(parsers.JSONParser):
    """Refuses JSON that is too large, too deep, or holds text that Postgres cannot store."""

    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if len(body := stream.read(limit + 1)) > limit:
            raise exceptions.ParseError(f"JSON may be at most {limit:,} bytes long.")
        try:
            data = json.loads(body)
            stored = json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
        except (ValueError, RecursionError) as error:
            raise exceptions.ParseError(f"This is not usable JSON: {error}.") from error
        if rb"\u0000" in stored.replace(rb"\\", b""):
            raise exceptions.ParseError(NUL)
        return data
