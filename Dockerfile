FROM python:3.11-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements.lock .
RUN python -m venv /opt/cq && /opt/cq/bin/pip install --no-deps --requirement requirements.lock
COPY . .
RUN /opt/cq/bin/pip install --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group cq && install --directory --owner cq --group cq --mode 700 /data
COPY --from=build /opt/cq /opt/cq
ENV PATH=/opt/cq/bin:$PATH CQ_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/readyz')"]
CMD ["cq-server", "serve", "--host", "0.0.0.0", "--port", "8000"]
