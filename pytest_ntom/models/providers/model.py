"""A model behind an API: its connection, and what a failed request means for the run."""

import json
import threading
from dataclasses import replace
from typing import TYPE_CHECKING

from pytest_ntom.core.errors import ContextOverflow, NoReply, NtomError, Unavailable
from pytest_ntom.core.limits import Limits
from pytest_ntom.core.requests import Reply, Request, Score
from pytest_ntom.core.run import ModelInfo
from pytest_ntom.models.backend import RemoteBackend, storable
from pytest_ntom.models.providers.failures import Cause, FailedRequest
from pytest_ntom.models.providers.provider import Target
from pytest_ntom.models.providers.scoring import Scorer
from pytest_ntom.models.providers.turns import TurnTaker

if TYPE_CHECKING:
    from pytest_ntom.models.providers.retrying import RetryingClient

_HEAD_START = 0.1
"""Seconds for which the first request goes alone. Refusals come fast, and one is enough."""


class ApiModel(RemoteBackend):
    def __init__(self, target: Target, limits: Limits, concurrency: int | None = None) -> None:
        if concurrency is not None:
            self.concurrency = min(limits.concurrency, max(1, concurrency // limits.neighbours))
            limits = replace(limits, concurrency=self.concurrency)
        address = target.endpoint.address
        self.info = ModelInfo(
            spec=target.spec, backend=target.provider.name, endpoint=address, remote=True
        )
        self._target = target
        self._endpoint = target.endpoint
        self._limits = limits
        self._turns = TurnTaker(target)
        self._scorer = Scorer(target, self._turns)
        self._lock = threading.Lock()
        self._client: RetryingClient | None = None
        self._first_ended = threading.Event()
        self._cancelled = threading.Event()
        self._fatal: NtomError | None = None
        self._failures_in_a_row = 0

    @property
    def retries(self) -> int:
        return self._client.retries if self._client else 0

    def identity(self) -> str:
        target = self._target
        identity = f"{target.provider.name} {target.endpoint.url!r} {target.name!r}"
        options = [target.reasoning, target.extra_body, target.system]
        # Without options it is as it has always been, so that stored replies are found.
        return f"{identity} {json.dumps(options, sort_keys=True)}" if any(options) else identity

    def calls(self, request: Request) -> int:
        if isinstance(request, Score) and not request.first_token:
            return len(request.continuations)
        return 1

    def ask(self, request: Request) -> Reply:
        try:
            client = self._connect()
            if isinstance(request, Score):
                reply = self._scorer.score(client, request)
            else:
                reply = self._turns.generate(client, request)
        except (FailedRequest, NtomError) as failure:
            error = self._explain(failure) if isinstance(failure, FailedRequest) else failure
            if not isinstance(error, NoReply | Unavailable):
                self._fatal = self._fatal or error
                self._cancelled.set()
            raise self._fatal or error from None
        finally:
            self._first_ended.set()
        self._failures_in_a_row = 0
        text, reasoning, served = (
            storable(self._endpoint.redact(part))
            for part in (reply.text, reply.reasoning, reply.served)
        )
        return replace(reply, text=text, reasoning=reasoning, served=served)

    def cancel(self) -> None:
        self._cancelled.set()

    def close(self) -> None:
        if self._client is not None:
            self._client.close()
        self._client, self._fatal, self._cancelled = None, None, threading.Event()

    def _connect(self) -> "RetryingClient":
        with self._lock:
            if self._fatal is not None:
                raise self._fatal
            if self._client is None:
                self._endpoint.check_key()
                from pytest_ntom.models.providers.retrying import RetryingClient

                self._client = RetryingClient(
                    self._target.provider, self._endpoint, self._limits, self._cancelled
                )
            elif not self._first_ended.wait(_HEAD_START):
                self._first_ended.set()
            return self._client

    def _explain(self, failure: FailedRequest) -> NtomError:
        """A plain NtomError stops the run. A NoReply costs this request's case alone."""
        server, cause = self._endpoint.address, failure.cause
        has_worked = bool(self._client and self._client.working_paths)
        if cause is Cause.QUOTA_SPENT:
            return NtomError(
                f"The quota at {server} is spent ({failure}). "
                "Add credit and run again: the replies so far are cached."
            )
        if cause is Cause.BAD_KEY or (cause is Cause.FORBIDDEN and not has_worked):
            problem = "refused the key" if self._endpoint.key else "wants a key"
            return NtomError(f"{server} {problem} ({failure}). {self._endpoint.key_remedy}")
        if cause in (Cause.UNKNOWN_MODEL, Cause.NOT_FOUND, Cause.OTHER_API) and not has_worked:
            return NtomError(
                f"{server} doesn't know the model {self._target.name!r} ({failure}). Check the "
                f"name and {self._endpoint.url_source}, or write hf:NAME for a local model."
            )
        if cause is Cause.REJECTED and not has_worked and (option := self._blamed_option(failure)):
            return NtomError(
                f"{server} refused the {option} for {self._target.name!r} ({failure}). "
                "Change that setting, or leave it out."
            )
        if cause is Cause.TOO_LONG:
            return ContextOverflow(
                f"The prompt is longer than the context of {self.name}. "
                "Shorten the story, or use a model with a longer context."
            )
        remedy = failure.remedy
        if cause is Cause.TOO_LARGE:  # It says nothing about the server's health.
            remedy = remedy or "Raise the server's limit, or lower --ntom-max-tokens."
        else:
            self._failures_in_a_row += 1
        if self._failures_in_a_row > max(20, self._limits.concurrency):
            return NtomError(
                f"{server} keeps failing ({failure}). "
                f"{remedy or 'Run again when it is well.'} The replies so far are cached."
            )
        remedy = remedy or "Run again to ask only for what is missing."
        return NoReply(f"No reply from {server} ({failure}). {remedy}")

    def _blamed_option(self, failure: FailedRequest) -> str | None:
        if any(name in failure.said for name in self._target.extra_body):
            return "extra body (--ntom-extra-body)"
        if self._target.reasoning and failure.says("reasoning|thinking|effort|budget"):
            return "level of reasoning (--ntom-reasoning)"
        if self._target.system and failure.says("system|developer instruction"):
            return "system message (--ntom-system)"
        return "temperature (--ntom-temperature)" if failure.says("temperature") else None
