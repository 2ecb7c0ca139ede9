"""Code that needs no home: errors, time, text, files, settings and telemetry."""
