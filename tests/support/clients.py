"""Clients of the API, and a club with one for each role."""

from events.club.roles import Role
from events.commands.club import clubs
from service.auth import tokens


class Client:
    """Calls the API with one token, or with none."""

    def __init__(self, app, token=None):
        self.http = app.test_client()
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def call(self, method, path, json=None, headers=None, **options):
        path = path if path.startswith("/api/") else f"/api/v1{path}"
        headers = self.headers | (headers or {})
        if json is not None:
            options["json"] = json
        return self.http.open(path, method=method, headers=headers, **options)

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, json=None, **options):
        return self.call("POST", path, json, **options)

    def patch(self, path, json):
        return self.call("PATCH", path, json)

    def delete(self, path):
        return self.call("DELETE", path)

    def record(self, events):
        """Stores a match, waits for the worker, and returns the match's path."""
        answer = self.post("/matches?irregular=accept", events)
        assert answer.status_code == 201, answer.json
        path = f"/matches/{answer.json['id']}"
        self.get(f"{path}/scoreboard?wait_for={answer.json['events']}")
        return path


class Club:
    def __init__(self, app, tablelog):
        with tablelog.database.writing() as connection:
            self.id = clubs.create(connection, "Test club").id
            for role in Role:
                setattr(
                    self, role, Client(app, tokens.issue(connection, self.id, role, f"A {role}"))
                )
        self.app, self.visitor = app, Client(app)
