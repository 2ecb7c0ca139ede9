"""What knows nothing of a home: errors, time, text, files, settings and telemetry."""
