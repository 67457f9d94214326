"""Carries word of each change to the installation's other processes, through Redis."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from events.stamps import new_id
from worker.repeating import in_the_background
from worker.sender import BackgroundSender
from worker.tasks import BROKER_SECONDS

CHANNEL = "tablelog.changes"


class Relay(BackgroundSender[str]):
    """A message holds its sender and ids, and nothing more: readers look in the database."""

    def __init__(self, broker_url: str) -> None:
        super().__init__("relay", self._publish, pause=0.005)
        self._sender = new_id()
        self._redis = redis.Redis.from_url(
            broker_url,
            socket_timeout=BROKER_SECONDS,
            socket_connect_timeout=BROKER_SECONDS,
            retry=Retry(NoBackoff(), 0),
            health_check_interval=10,
            decode_responses=True,
        )

    def _publish(self, keys: set[str]) -> None:
        self._redis.publish(CHANNEL, " ".join([self._sender, *keys]))

    def is_up(self) -> bool:
        with suppress(redis.RedisError):
            return bool(self._redis.ping())
        return False

    def listening(self, hear: Callable[[str], None]) -> AbstractContextManager[None]:
        return in_the_background("relay", partial(self._listen, hear))

    def _listen(self, hear: Callable[[str], None], stopping: threading.Event) -> None:
        while not stopping.is_set():
            with suppress(redis.RedisError, OSError), self._redis.pubsub() as channel:
                channel.subscribe(CHANNEL)
                while not stopping.is_set():
                    message = channel.get_message(ignore_subscribe_messages=True, timeout=0.5)
                    sender, *keys = message["data"].split(" ") if message else [self._sender]
                    for key in keys if sender != self._sender else ():
                        hear(key)
            stopping.wait(0.5)
