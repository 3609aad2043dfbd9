"""Why a request failed, told from whatever a server said.

No two servers agree on status codes, so the words count too. The causes that become a result
(a filter's stop is a wrong answer, and a full context a lost riddle) are never read into a server
error or a rate limit, whatever its words.
"""

import json
import math
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any


class Cause(Enum):
    UNREACHABLE = auto()
    TIMED_OUT = auto()
    OVERLOADED = auto()
    GARBLED = auto()
    """The connection dropped, or a success held no reply."""
    NOT_FOUND = auto()
    """A 404 that doesn't say what is missing."""
    OTHER_API = auto()
    """The server says that this one of its APIs doesn't serve the model."""
    UNKNOWN_MODEL = auto()
    BAD_KEY = auto()
    FORBIDDEN = auto()
    """A 403 that blames neither the key nor the text."""
    QUOTA_SPENT = auto()
    FILTERED = auto()
    TOO_LONG = auto()
    """The prompt and the limit of the reply don't fit in the context together."""
    TOO_LARGE = auto()
    """The request or the reply is over a limit that is not the model's context."""
    REJECTED = auto()
    """Something else in the request is not accepted."""


@dataclass(eq=False)
class FailedRequest(Exception):
    cause: Cause
    message: str
    status: int = 0
    """0 if no HTTP response came."""
    said: str = ""
    """The message with the error's codes and details."""
    retry_after: float | None = None
    remedy: str = ""

    def __str__(self) -> str:
        return f"HTTP {self.status}: {self.message}" if self.status else self.message

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.said, re.I) is not None


_LONGEST_ERROR = 4000
_QUOTED_REQUEST = re.compile(r"""["'](flagged_)?input\\?["']: .*""")
_RETRY_IN = re.compile(r"(?:retry|try again)(?: in| after|delay\W*) ?(\d+(?:\.\d+)?) ?(ms|s)", re.I)
_QUOTA = (
    r"insufficient[ _](quota|credit|balance|funds)|exceeded your current quota|billing_"
    r"|(credit|account) balance|(out of|no|more|enough) credit|(usage|spend(ing)?|budget) limit"
    r"|budget_exceeded|exceeded ?budget|(cost|spend)\b.{0,40}\bbudget"
)
_BRIEF_LIMIT = r"(per[ _-]?|/)(min|sec)|\bminute\b|\b[rt]pm\b|retry( in| after|delay)|again in"
_DAILY_QUOTA = r"quota.*per ?day"
_BAD_KEY = (
    r"(invalid|incorrect|missing|expired|wrong)[ _-](x-)?api[ _-]?key|authentication_error"
    r"|api[ _-]?key[ _](is |has |was )?(not valid|invalid|expired|not found|missing)"
)
_CREDENTIALS = r"api[ _-]?key|authenticat|authorization|credential"
_ACCOUNT = r"\b(key|token)\b|credential|permission|account|organi[sz]ation|project|country|region"
_FILTER = (
    r"content[ _-]?(filter|policy|management|exists risk)|invalid_prompt|moderation|flagged"
    r"|safety (system|filter|polic|reason)|prohibited[ _]content|guardrail|data_?inspection"
    r"|(inappropriate|sensitive|unsafe) content|ResponsibleAI|censor|敏感"
    r"|violat.{0,30}(polic|guideline)|(prompt|input|content)\b.{0,40}\bblocked"
)
_NOT_THE_FILTERS_VERDICT = r"unavailable|timed out|(unknown|unrecognized|unsupported) \w"
_OTHER_API = (
    r"not a chat model|chat[ _]template|OperationNotSupported|operation is unsupported"
    r"|(support|\bonly|\buse).{0,80}\b(completions|responses)\b"
    r"|\b(completions|responses)\b.{0,60}(support|only|instead)"
)
_NO_MODEL = (
    r"(model|deployment)_?not_?found|(invalid|unknown|no such) model|pinned to|^model: "
    r"|\bmodels?\b.{0,120}(does not exist|not found|doesn't exist)"
)
_TOO_LONG = (
    r"context[ _](length|size|window|limit)|maximum (context|model length|prompt length)"
    r"|(prompt|input) is too long|too many (input )?tokens|max_model_len|input token count"
    r"|`inputs` (tokens|must have less)"
)


def read_failure(
    status: int, text: str, headers: Mapping[str, str], redact: Callable[[str], str]
) -> FailedRequest:
    """The failure in a response that holds no reply, whichever of the usual shapes it has."""
    error = _find_error(text)
    if status < 300:  # A gateway that has sent its 200 already puts the real status inside.
        codes = (str(error.get(name)) for name in ("code", "status", "status_code"))
        status = next((int(code) for code in codes if re.fullmatch("[45][0-9][0-9]", code)), 200)
    message = _plain(error.get("message") or "no usable reply", redact)
    details = _plain({name: error[name] for name in error if name != "message"}, redact)
    # An error that quotes the request holds every parameter's name, and any word of a story.
    said = " ".join(_QUOTED_REQUEST.sub(r"\1", part) for part in (message, details))
    wait = _retry_after(headers, said)
    return FailedRequest(_cause(status, said), message[:400], status, said, wait)


def _find_error(text: str) -> dict[str, Any]:
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        return {"message": "a web page, not JSON" if text.lstrip().startswith("<") else text}
    if isinstance(body, list) and body:
        body = body[0]
    match body:
        case {"error": error} | {"detail": error} | {"choices": [{"error": error}, *_]} if error:
            body = error
        case {"base_resp": {"status_msg": error}}:  # MiniMax
            body = error
        case {"choices": _} | {"candidates": _} | {"content": _} | {"output": _}:
            body = {}  # What a model wrote is never read as the server's complaint.
    return body if isinstance(body, dict) else {"message": body}


def _plain(value: object, redact: Callable[[str], str]) -> str:
    return " ".join(redact(str(value))[:_LONGEST_ERROR].split())


def _cause(status: int, said: str) -> Cause:
    def says(pattern: str) -> bool:
        return re.search(pattern, said, re.I) is not None

    refusal = status in (400, 403, 413, 422, 451)
    # A filter's notice may go on about other things: "No credits were charged."
    is_filtered = refusal and says(_FILTER) and not says(_NOT_THE_FILTERS_VERDICT)
    rules = (
        (Cause.REJECTED, status == 501),
        (Cause.OVERLOADED, status >= 500 or status == 498),
        (Cause.QUOTA_SPENT, status == 402 or says(_DAILY_QUOTA)),
        (Cause.QUOTA_SPENT, says(_QUOTA) and not (says(_BRIEF_LIMIT) or is_filtered)),
        (Cause.TOO_LARGE, status == 429 and says("request too large")),
        (Cause.OVERLOADED, status == 429),
        (Cause.BAD_KEY, status == 401 or says(_BAD_KEY)),
        (Cause.TOO_LARGE, status == 413 and (says(_BRIEF_LIMIT) or not says(_TOO_LONG))),
        (Cause.OVERLOADED, says(r"rate[ _]limit|overloaded")),
        (Cause.BAD_KEY, status == 403 and says(_ACCOUNT) and not says("input|prompt|content")),
        (Cause.FILTERED, is_filtered),
        (Cause.TOO_LONG, refusal and says(_TOO_LONG)),
        (Cause.OTHER_API, status in (400, 404, 405, 422) and says(_OTHER_API)),
        (Cause.UNKNOWN_MODEL, says(_NO_MODEL)),
        (Cause.BAD_KEY, status == 400 and says(_CREDENTIALS)),
        (Cause.TOO_LONG, status == 200 and says("context_length_exceeded")),
        (Cause.FILTERED, status == 200 and says("content_filter|invalid_prompt")),
        (Cause.FORBIDDEN, status == 403),
        (Cause.NOT_FOUND, status in (404, 405)),
        (Cause.GARBLED, status in (200, 408, 409, 424, 425, 499)),
    )
    return next((cause for cause, applies in rules if applies), Cause.REJECTED)


def _retry_after(headers: Mapping[str, str], said: str) -> float | None:
    value = headers.get("retry-after", "")
    try:
        if "retry-after-ms" in headers:
            seconds = float(headers["retry-after-ms"]) / 1000
        elif not value and (found := _RETRY_IN.search(said)):
            seconds = float(found[1]) / (1000 if found[2] == "ms" else 1)
        elif ":" in value:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        else:
            seconds = float(value)
    except ValueError:
        return None
    return max(0.0, seconds) if math.isfinite(seconds) else None
