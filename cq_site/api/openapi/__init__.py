"""The API's OpenAPI document, made from the models that check its input."""
