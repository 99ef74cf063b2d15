"""What the OpenAPI schema says of every operation alike."""

from typing import Any

ERRORS = {
    "400": "The request is wrong. `detail`, or each field's list of messages, says why.",
    "401": "The token is missing or not valid.",
    "403": "Your role does not allow this.",
    "404": "There is no such thing, or you may not see it.",
    "415": "The body is not in a format that this operation takes.",
    "429": "Too many requests. `Retry-After` says how long to wait.",
}


def add_errors(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    body = {"type": "object", "properties": {"detail": {"type": "string"}}}
    result["components"]["responses"] = {
        f"Error{status}": {"description": cause, "content": {"application/json": {"schema": body}}}
        for status, cause in ERRORS.items()
    }
    for methods in result["paths"].values():
        for operation in methods.values():
            for status in ERRORS:
                if status != "415" or "requestBody" in operation:
                    reference = {"$ref": f"#/components/responses/Error{status}"}
                    operation["responses"].setdefault(status, reference)
    return result
