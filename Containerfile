# The agent's image. `steward sandbox build` lays out the build folder: agent/ holds steward_agent and
# steward_protocol, and wheels/ holds what requirements.txt pins. The build itself uses no network.
ARG BASE=docker.io/library/python:3.12-slim-bookworm
FROM ${BASE}

# The base needs only Python 3.11 or newer with its venv module, which lends a pip. A .pth file makes /app
# importable, so the agent depends on no variable that a runtime might leave out.
COPY requirements.txt /tmp/build/
COPY wheels /tmp/build/wheels
RUN python3 -m venv /tmp/build/venv \
    && /tmp/build/venv/bin/pip install --quiet --no-cache-dir --no-index --no-deps --require-hashes \
        --find-links /tmp/build/wheels --requirement /tmp/build/requirements.txt --target /app \
    && rm -rf /tmp/build /app/bin \
    && python3 -c "import os, site; d = site.getsitepackages()[0]; os.makedirs(d, exist_ok=True); print('/app', file=open(d + '/steward.pth', 'w'))" \
    && echo 'agent:x:1500:1500::/sandbox:/usr/sbin/nologin' >> /etc/passwd \
    && echo 'agent:x:1500:' >> /etc/group \
    && install -d -o 1500 -g 1500 /sandbox

# Compiled now, because the root is read-only when it runs.
COPY agent /app
RUN python3 -m compileall -q /app/steward_agent /app/steward_protocol && chmod -R a+rX /app

USER 1500:1500
WORKDIR /sandbox
CMD ["python3", "-m", "steward_agent", "builtin", "1"]
