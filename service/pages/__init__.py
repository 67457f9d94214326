"""The web pages. Each reads a form, calls the use cases that the API calls, and renders."""

from flask import Flask, Response, g, request
from jinja2 import pass_context
from werkzeug.local import LocalProxy

from events.club.roles import CONSOLE, DEALER, Role
from events.games import DEALERS, game_called
from events.games.other import OTHER
from events.match.basis import explained
from events.stamps import as_datetime, new_id
from service.auth import visitors
from service.auth.csrf import token_for_a_page
from service.pages import drawing, files, games, home, stand_ins, watched
from service.pages.access import members, sign_in
from service.pages.audit import history, proof, record_file
from service.pages.club import catalogue, club, club_games, nights, players, webhooks
from service.pages.dealt import asides, tables
from service.pages.installation import backups, demo_tour, laptop
from service.pages.leagues import (
    circuits,
    figures,
    imports,
    league_settings,
    leagues,
    reviews,
    seasons,
    static_site,
)
from service.pages.matches import (
    differences,
    disputes,
    editing,
    exhibits,
    match_lists,
    narration,
    replay,
    scoring,
    stretches,
)
from service.pages.tournaments import tournament_forms, tournaments
from service.web import language

_PAGES = (
    home,
    sign_in,
    club,
    players,
    catalogue,
    replay,
    scoring,
    tables,
    asides,
    disputes,
    stretches,
    exhibits,
    editing,
    leagues,
    league_settings,
    seasons,
    circuits,
    match_lists,
    static_site,
    reviews,
    history,
    proof,
    record_file,
    members,
    nights,
    club_games,
    demo_tour,
    imports,
    tournaments,
    tournament_forms,
    backups,
    laptop,
    webhooks,
)

_POLICY = (
    "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors "
)


def register_pages(app: Flask) -> None:
    for page in _PAGES:
        app.register_blueprint(page.routes)
    files.register(app)
    watched.register(app)
    app.after_request(_secure)
    app.jinja_env.template_class = stand_ins.Page
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(
        t=language.translate,
        # Jinja would work out `"referee" | word` only once, in the language of the first reader.
        word=pass_context(lambda _, name: language.word(name)),
        told=narration.told,
        reason=narration.reason,
        options=_as_option,
        moment=as_datetime,
        own_words=narration.own_words,
        stand_ins=stand_ins.in_a_text,
        fitted=figures.fitted,
        trend=figures.trend,
        with_cards_named=narration.with_cards_named,
        tie_won=figures.tie_won,
        day=language.day,
        day_and_time=language.day_and_time,
    )
    app.jinja_env.globals.update(
        access=LocalProxy(visitors.caller),
        csrf_token=token_for_a_page,
        Role=Role,
        CONSOLE=CONSOLE,
        DEALER=DEALER,
        rank_of=figures.rank_of,
        pages_of=games.pages_of,
        every_games_pages=games.PAGES,
        other_games_pages=games.pages_of(OTHER),
        new_id=new_id,
        dealt_games=DEALERS,
        language=language,
        drawing=drawing,
        acts=differences.acts,
        changed=differences.changed,
        table_columns=figures.table_columns,
        column_of=figures.column_of,
        lines_to_share=figures.lines_to_share,
        rating_shown=figures.rating_shown,
        settled_after=figures.SETTLED_AFTER,
        game_called=game_called,
        explained=explained,
    )


def _as_option(row: dict[str, str], value: str, label: str) -> tuple[str, str]:
    return row[value], row[label]


def _secure(response: Response) -> Response:
    policy = _POLICY + ("*" if "embedded" in g else "'none'")
    response.headers.setdefault("Content-Security-Policy", policy)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if request.endpoint not in ("static", "game_file"):
        response.headers.setdefault("Cache-Control", "private, no-cache")
    return response
