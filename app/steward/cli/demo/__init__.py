"""The demo: an invented week, written out as real files and taken through the real pipeline."""
