"""The routes of the web page, a module for each part of it."""
