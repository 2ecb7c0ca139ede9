"""Memory: claims that cite their messages, and the Markdown pages that are written from them."""
