"""The OpenAPI document, made to say what is really sent."""

from typing import Any

from fastapi import FastAPI


def describe_api(app: FastAPI) -> dict[str, Any]:
    document = app.openapi()
    schemas = document["components"]["schemas"]
    for operations in document["paths"].values():
        for operation in operations.values():
            operation["responses"].pop("422", None)  # An invalid request gets 400, like any other bad input.
    for unused in ("HTTPValidationError", "ValidationError"):
        schemas.pop(unused, None)
    for schema in schemas.values():  # `plain` writes the field `from_` as `from`.
        if "properties" in schema:
            schema["properties"] = {name.rstrip("_"): each for name, each in schema["properties"].items()}
        if "required" in schema:
            schema["required"] = [name.rstrip("_") for name in schema["required"]]
    return document
