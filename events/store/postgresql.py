"""A connection to PostgreSQL that notices a frozen server, and works behind PgBouncer."""

import time
from collections.abc import Generator
from typing import Any, Self, TypeVar

import psycopg

T = TypeVar("T")

_QUIET_SECONDS = 1.5


class ServerConnection(psycopg.Connection[Any]):
    is_pooled = False
    """Whether each transaction may get another of the server's sessions."""

    _parameters: dict[str, Any]

    @classmethod
    def open(cls, parameters: dict[str, Any]) -> Self:
        connection = cls.connect(**parameters)
        connection._parameters = parameters
        if connection.info.encoding == "ascii":
            connection.close()
            raise psycopg.OperationalError(
                "its encoding is SQL_ASCII: create it with `createdb -E UTF8 -T template0`"
            )
        # A pooler makes up the process id that it announces.
        if connection.execute("SELECT pg_backend_pid()").fetchone() != (
            connection.info.backend_pid,
        ):
            connection.is_pooled, connection.prepare_threshold = True, None
        return connection

    def wait(self, gen: Generator[Any, Any, T], *given: Any, **named: Any) -> T:
        return super().wait(self._while_it_answers(gen), *given, **named)

    def _while_it_answers(self, steps: Generator[Any, Any, T]) -> Generator[Any, Any, T]:
        # A statement may rightly take minutes, so silence only prompts a second connection.
        ready, heard = None, time.monotonic()
        while True:
            try:
                ready = yield steps.send(ready)
            except StopIteration as done:
                outcome: T = done.value
                return outcome
            if ready:
                heard = time.monotonic()
            elif time.monotonic() > heard + _QUIET_SECONDS:
                self._require_an_answer()
                heard = time.monotonic()

    def _require_an_answer(self) -> None:
        try:
            psycopg.connect(**self._parameters).close()
        except psycopg.errors.ConnectionTimeout:
            self.pgconn.finish()
            raise psycopg.OperationalError("the server does not answer") from None
        except psycopg.OperationalError:
            return  # A refusal is an answer too.
