"""The explorer's routes. Pages are made here, so the browser needs no more than links and forms."""

import hmac
import secrets
import tempfile
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from threading import Lock
from urllib.parse import parse_qsl

# First, so that a missing library names the `explore` extra, which brings the rest.
import plotly  # isort: skip
from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse

from tagloom.answers.explorer.address import Address
from tagloom.answers.explorer.views import View
from tagloom.answers.grouping import move, wordings_of
from tagloom.answers.groups.forms import tidy
from tagloom.answers.opening import Source
from tagloom.answers.query.archive import Archive
from tagloom.answers.query.question import Question
from tagloom.core.errors import TagloomError, explained
from tagloom.core.scratch import scratch_in
from tagloom.core.spreadsheet import write_sheets
from tagloom.core.translation import in_locale, tr
from tagloom.tagging.serving.gate import Gate
from tagloom.tagging.serving.server import listening

_PRIVATE = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Explorer:
    def __init__(self, source: Source, archive: Archive) -> None:
        self._source, self._archive, self._turn = source, archive, Lock()
        self._sheet_state = self._state_of_sheet()
        # A form carries it, so that no other site's page can change the groups.
        self._secret = secrets.token_urlsafe()

    def _state_of_sheet(self) -> tuple[int, int] | None:
        path = self._source.sheet.path
        return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None

    def _answered(self, address: Address, respond: Callable[[View], Response]) -> Response:
        """One question at a time, by the groups as the sheet has them now."""
        with self._turn, in_locale(address.locale):
            view = View(self._archive, address)
            try:
                self._archive.index.check_unchanged()
                if (state := self._state_of_sheet()) != self._sheet_state:
                    self._archive.regroup(self._source.sheet.entries(), self._source.glossary)
                    self._sheet_state = state
                response = respond(view)
            except (TagloomError, OSError) as error:
                response = HTMLResponse(view.page("", str(explained(error))), 400)
        response.headers.update(_PRIVATE)
        return response

    def page(self, address: Address) -> Response:
        return self._answered(address, lambda view: HTMLResponse(view.page(self._secret)))

    def download(self, address: Address) -> Response:
        def respond(view: View) -> Response:
            with scratch_in(Path(tempfile.gettempdir())) as scratch:
                write_sheets(scratch / "view.xlsx", view.sheets())
                name = {"Content-Disposition": f'attachment; filename="{address.view}.xlsx"'}
                return Response((scratch / "view.xlsx").read_bytes(), 200, name, _WORKBOOK)

        return self._answered(address, respond)

    def edit(self, address: Address, form: dict[str, str]) -> Response:
        """The form names a whole `phrase`, or one wording by its `label` and `key`."""

        def respond(_: View) -> Response:
            archive, to = self._archive, tidy(form.get("to", ""))
            if not hmac.compare_digest(form.get("secret", "").encode(), self._secret.encode()):
                raise TagloomError(
                    tr("That page was from an earlier run. Load it again, and repeat.")
                )
            if "phrase" in form:
                phrase = archive.referred_to(form["phrase"])
                label, own = phrase.label, wordings_of(archive, [phrase])[phrase.number]
                keys = [key for key, *_ in own]
            else:
                label, keys = form.get("label", ""), [form.get("key", "")]
            if label in archive.about.labels:
                move(archive, self._source.sheet, label, keys, to)
                self._sheet_state = -1, -1  # Two saves may fall in one tick of the file's clock.
            return RedirectResponse(f"/{address.setting(saved=1)}", 303)

        return self._answered(address, respond)


def make_app(explorer: Explorer, start: Address, token: str | None, host: str) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(Gate, token=token, host=host, challenge='Basic realm="Tagloom"')

    def address_of(request: Request) -> Address:
        return Address.read(request.query_params.multi_items())

    @app.get("/")
    def page(request: Request) -> Response:
        return (
            explorer.page(address_of(request))
            if request.url.query
            else RedirectResponse(f"/{start}")
        )

    @app.get("/download")
    def download(request: Request) -> Response:
        return explorer.download(address_of(request))

    @app.post("/groups")
    async def edit(request: Request) -> Response:
        form = dict(parse_qsl((await request.body()).decode(errors="replace")))
        return await run_in_threadpool(explorer.edit, address_of(request), form)

    @app.get("/plotly.js")
    def charts() -> Response:
        path = str(files(plotly) / "package_data" / "plotly.min.js")
        return FileResponse(path, headers={"Cache-Control": "max-age=86400"})

    return app


def explore_archive(
    source: Source, question: Question, host: str, port: int, say: Callable[[str], object]
) -> None:
    with listening(host, port) as listener, source.opened() as archive:
        start = Address.of(question)
        for view in ("findings", "facts"):  # which refuses a wrong option, and readies the tables
            View(archive, start.showing(view)).page("")
        say(tr("Open {address} in your browser. Ctrl-C stops.", address=listener.address))
        listener.run(make_app(Explorer(source, archive), start, listener.token, host))
