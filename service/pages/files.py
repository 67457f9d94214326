"""Finds the templates of each subject, and the templates, styles and scripts of each game."""

from importlib.resources import files

from flask import Flask, Response, abort, send_from_directory, url_for
from jinja2 import ChoiceLoader, PackageLoader, PrefixLoader

from service.pages.game_pages import GamePages
from service.pages.games import PAGES

_SUBJECTS = (
    "access",
    "audit",
    "club",
    "dealt",
    "installation",
    "leagues",
    "matches",
    "tournaments",
)
_PACKAGES = {pages.game.name: pages.package for pages in PAGES if pages.package}


def register(app: Flask) -> None:
    by_game = PrefixLoader({name: PackageLoader(package) for name, package in _PACKAGES.items()})
    by_subject = {name: PackageLoader(f"service.pages.{name}") for name in _SUBJECTS}
    shared = PackageLoader("service.pages")
    app.jinja_env.loader = ChoiceLoader([shared, PrefixLoader({**by_subject, "games": by_game})])
    app.add_url_rule("/static/games/<game>/<name>", view_func=game_file)
    app.add_template_filter(file_url)
    for pages in PAGES:
        app.jinja_env.globals.update(pages.template_globals)


def game_file(game: str, name: str) -> Response:
    return send_from_directory(str(files(_PACKAGES.get(game) or abort(404)) / "static"), name)


def file_url(pages: GamePages, name: str) -> str | None:
    if pages.package and (files(pages.package) / "static" / name).is_file():
        return url_for("game_file", game=pages.game.name, name=name)
    return None
