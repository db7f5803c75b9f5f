"""The requests, which are checked against these, and the answers, which these only document."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from lexbridge.server.replies import Refusal

MAX_ALTERNATIVES = 10

Texts = Annotated[list[str], Field(fail_fast=True)]  # or a long list of numbers gets an error for each


class Question(BaseModel):
    api_key: str | None = Field(
        None, description="Needed if the server has one. `Authorization: Bearer KEY` works too."
    )

    @classmethod
    def checked(cls, fields: dict[str, Any]) -> Self:
        try:
            # Clients send null or nothing for a field that they leave unset.
            return cls.model_validate(
                {key: value for key, value in fields.items() if value not in (None, "")}
            )
        except ValidationError as error:
            first = error.errors(include_url=False, include_input=False)[0]
            name = first["loc"][0]
            cause = f"missing {name} parameter" if first["type"] == "missing" else f"{name}: {first['msg']}"
            raise Refusal(400, f"Invalid request: {cause}") from None


class DetectQuestion(Question):
    q: str | Texts = Field(description="A text, or a list of texts.", examples=["Bonjour le monde."])

    @property
    def texts(self) -> list[str]:
        return [self.q] if isinstance(self.q, str) else self.q


class Directed(Question):
    source: str = Field(max_length=200, description="A code from /languages, or `auto`.", examples=["fr"])
    target: str = Field(
        max_length=200, description="One of the source language's `targets`.", examples=["en"]
    )


class TranslateQuestion(Directed, DetectQuestion):
    format: Literal["text", "html"] = Field("text", description="`html` keeps tags, attributes and code.")
    alternatives: int = Field(
        0, le=MAX_ALTERNATIVES, description="How many other translations to add, at most. HTML gets none."
    )


class LookupQuestion(Directed):
    q: str = Field(max_length=200, description="One word.", examples=["chat"])
    k: int = Field(5, ge=1, le=50, description="How many translations, at most.")


class Error(BaseModel):
    error: str = Field(description="The cause, for a person to read.")


class Detection(BaseModel):
    language: str = Field(description="The language's code.")
    confidence: float = Field(description="From 0 to 100, among the served languages only.")


class Answer(BaseModel):
    detectedLanguage: Detection | list[Detection] | None = Field(None, description="Only for source `auto`.")
    warning: str | None = Field(None, description="Only if the model was judged doubtful or failed.")


class Translated(Answer):
    translatedText: str | list[str] = Field(description="A list if `q` was one.")
    alternatives: list[str] | list[list[str]] | None = Field(
        None, description="Best first; only if asked for."
    )


class WordTranslation(BaseModel):
    translation: str
    score: float = Field(description="Orders one word's translations; higher is better.")
    confidence: float | None = Field(description="From 0 to 1, or null if the model gives none.")
    given: bool = Field(description="Whether the pair came from the user's own dictionary.")


class LookedUp(Answer):
    translations: list[WordTranslation] = Field(description="Best first; empty for an unknown word.")


class Language(BaseModel):
    code: str
    name: str
    targets: list[str] = Field(description="The languages that this one is translated into.")
    warnings: dict[str, str] = Field(description="By target, for models judged doubtful or failed.")
