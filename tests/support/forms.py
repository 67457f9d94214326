"""A browser without Chromium, for pages and their forms."""

import re
from html import unescape

from markupsafe import Markup


class Browser:
    """Sends forms as a page's script does."""

    def __init__(self, app, client=None):
        self.http = app.test_client()
        if client:
            token = client.headers["Authorization"].split()[1]
            assert self.http.post("/sign-in", data={"token": token}).status_code == 303

    def get(self, path, **options):
        return self.http.get(path, **options)

    def post(self, path, fields=None, **options):
        csrf = re.search(r'name="csrf" content="(\w+)"', self.get("/audit").text)[1]
        return self.http.post(path, data=fields, headers={"X-CSRF-Token": csrf}, **options)

    def link_from(self, path, fields=None):
        return re.search(r"<code>(?:http://localhost)?(.*)</code>", self.post(path, fields).text)[1]

    def links(self, path):
        found = re.findall(r'<a [^>]*href="([/?][^"]*)"', self.get(path).text)
        return {
            unescape(link) if link[0] == "/" else path.split("?")[0] + unescape(link)
            for link in found
        }

    def reads(self, path, **options):
        """The text of a page that opens, without its markup."""
        answer = self.get(path, **options)
        assert answer.status_code == 200, answer.text
        return Markup(answer.text.partition("</header>")[2] or answer.text).striptags()
