"""OpenTelemetry traces and metrics. Off, and not even imported, unless the standard settings ask for them."""
