# The agent's image. `steward sandbox build` lays out the build folder: agent/ holds steward_agent and
# steward_protocol, and wheels/ holds their libraries, checked against the lock file's hashes.
# The build uses no network, and needs nothing of its base but a shell and Python 3.11 or newer.
ARG BASE=docker.io/library/python:3.12-slim-bookworm
FROM ${BASE}

# A .pth file makes /app importable, so the agent depends on no variable that a runtime might leave out.
RUN site=$(python3 -c 'import site; print(site.getsitepackages()[0])') \
    && mkdir -p "$site" && echo /app > "$site/steward.pth" \
    && echo 'agent:x:1500:1500::/sandbox:/usr/sbin/nologin' >> /etc/passwd \
    && echo 'agent:x:1500:' >> /etc/group \
    && install -d -o 1500 -g 1500 /sandbox

# Everything is compiled now, because the root is read-only when the agent runs.
COPY wheels /wheels
RUN for wheel in /wheels/*.whl; do python3 -m zipfile --extract "$wheel" /app || exit 1; done \
    && rm -r /wheels && python3 -m compileall -q /app

COPY agent /app
RUN python3 -m compileall -q /app && chmod -R a+rX /app/steward_agent /app/steward_protocol && chmod 755 /app

USER 1500:1500
WORKDIR /sandbox
CMD ["python3", "-m", "steward_agent", "builtin", "1"]
