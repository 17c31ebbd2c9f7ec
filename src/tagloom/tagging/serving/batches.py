"""Joins the requests that wait into one call of the model, which is far cheaper than one each."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence

from tagloom.text.document import Guesses

BATCH_CHARACTERS = 40_000


class Batches:
    """Nothing waits for company: a batch is whatever arrived while the last was being tagged."""

    def __init__(self, tag: Callable[[Sequence[str]], list[Guesses]]) -> None:
        self._tag = tag
        self._waiting: deque[tuple[Sequence[str], asyncio.Future[list[Guesses]]]] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def tag(self, texts: Sequence[str]) -> list[Guesses]:
        answer: asyncio.Future[list[Guesses]] = asyncio.get_running_loop().create_future()
        self._waiting.append((texts, answer))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await answer

    async def _work(self) -> None:
        while self._waiting:
            batch, size = [], 0
            while self._waiting and size < BATCH_CHARACTERS:
                texts, answer = self._waiting.popleft()
                if not answer.cancelled():
                    batch.append((texts, answer))
                    size += sum(len(text) + 1 for text in texts)
            await self._answer(batch)

    async def _answer(
        self, batch: Sequence[tuple[Sequence[str], asyncio.Future[list[Guesses]]]]
    ) -> None:
        joined = [text for texts, _ in batch for text in texts]
        try:
            found = iter(await asyncio.to_thread(self._tag, joined))
        except Exception as error:
            if len(batch) > 1:  # so that one client's text cannot fail another's request
                for request in batch:
                    await self._answer([request])
            elif not batch[0][1].cancelled():
                batch[0][1].set_exception(error)
            return
        for texts, answer in batch:
            own = [next(found) for _ in texts]
            if not answer.cancelled():
                answer.set_result(own)
