ARG BASE=python:3.13-slim
ARG NODE=node:24-slim

# Plotly without 3D, which is a third of the download for a phone.
FROM ${NODE} AS bundle
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN NODE_ENV=production npm run bundle

FROM ${BASE} AS build
WORKDIR /source
COPY requirements.txt .
RUN python3 -m venv /opt/dopascope \
    && /opt/dopascope/bin/pip install --no-cache-dir --requirement requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY models models
COPY app app
COPY assets assets
COPY --from=bundle /source/assets/fetched assets/fetched
RUN /opt/dopascope/bin/pip install --no-cache-dir --no-deps .

FROM ${BASE}
COPY --from=build /opt/dopascope /opt/dopascope
RUN useradd --no-create-home --uid 10001 dopascope
USER 10001
ENV PATH=/opt/dopascope/bin:/usr/local/bin:/usr/bin:/bin \
    DOPASCOPE_HOST=0.0.0.0 \
    DOPASCOPE_PORT=8050 \
    NUMBA_CACHE_DIR=/tmp/numba
EXPOSE 8050
HEALTHCHECK --interval=30s --timeout=5s --start-period=120s \
    CMD ["python", "-c", "import http.client, os; server = http.client.HTTPConnection('127.0.0.1', int(os.environ['DOPASCOPE_PORT'])); server.request('GET', '/healthz'); assert server.getresponse().status == 200"]
CMD ["dopascope", "serve"]
