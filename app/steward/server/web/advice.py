"""Errors name the command to run next. Where the web page can do the same, it says so instead."""

import re

from steward.base.errors import StewardError

_ON_THE_PAGE = {
    r"Run `steward reopen \d+` first": "Reopen it first",
    r"with `steward reopen \d+`": "with Reopen",
    r"Run `steward undo \d+` first": "Undo that first, or correct it afresh",
    r"`steward list --all` shows their ids": "All items lists them",
    r"`steward show ID` lists an item's history": "An item's title opens its history",
    r"`steward priority list`": "Priorities",
    r"`steward prefs`": "Preferences",
    r"`steward memory list`": "Memory",
    r"`steward notes`": "Notes",
    r"`steward people`": "People",
    r"`steward search` and `steward show` print refs": "Search for its words instead",
    r"`steward search`": "Search",
    r"Read that first: `steward get \S{1,30}`": "Reload the page, and read that first",
    r" `steward notes show \S{1,60}` says when\.": "",
    r"use `steward memory note`": "add it as a note",
    r"`since` is later than `until`": "From is later than Until",
}


def for_the_page(error: StewardError) -> str:
    words = str(error)
    for command, instead in _ON_THE_PAGE.items():
        words = re.sub(command, instead, words)
    return words
