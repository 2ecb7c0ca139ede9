"""A signed-in browser with no JavaScript, which reads pages and presses their buttons."""

from selectolax.lexbor import LexborHTMLParser

from steward.server.web import sign_in


class Page:
    def __init__(self, response, status):
        assert response.status_code == status, response.text
        self.response = response
        self.tree = LexborHTMLParser(response.text)

    def texts(self, selector):
        return [" ".join(node.text().split()) for node in self.tree.css(selector)]

    def text(self, selector="main"):
        return " ".join(self.texts(selector))

    def find(self, selector, words=""):
        found = [node for node in self.tree.css(selector) if words in " ".join(node.text().split())]
        assert found, f"No {selector} with {words!r} in: {self.text()}"
        return found[0]


class Visitor:
    def __init__(self, home, client, port=8737):
        self.client = client
        self.page = Page(client.get(sign_in.link(home, port)), 200)
        self.base = self.page.response.url.path
        self.csrf = self.page.find("[name=csrf]").attributes["value"]

    def open(self, path="", status=200, **query):
        self.page = Page(self.client.get(self.base + path, params=query), status)
        return self.page

    def follow(self, words, selector="main a"):
        self.page = Page(self.client.get(self.page.find(selector, words).attributes["href"]), 200)
        return self.page

    def post(self, path, status=200, **fields):
        self.page = Page(self.client.post(self.base + path, data={"csrf": self.csrf} | fields), status)
        return self.page

    def press(self, label, beside="", status=200, **typed):
        """Send the form of the button `label`: the one in the item or line that says `beside`, if there are several."""
        within = self.page.find("[data-item], .line, .pair, .card" if beside else "body", beside)
        form = button = next(each for each in within.css("button") if each.text().strip(" +\n") == label)
        while form.tag != "form":
            form = form.parent
        named = [each.attributes for each in (*form.css("input"), button) if "name" in each.attributes]
        fields = {each["name"]: each.get("value") or "" for each in named} | typed
        action = button.attributes.get("formaction") or form.attributes["action"]
        self.page = Page(self.client.post(action, data=fields), status)
        return self.page
